import type { Rule } from '../../model/rule.js';
import { bitKernel } from './bits.js';
import { CUSTOM_KERNEL, generationsKernel, rangeKernel, tableKernel } from './bytes.js';
import type { Kernel } from './kernel.js';

const kernels = new WeakMap<Rule, Kernel>();

function createKernel(rule: Rule): Kernel {
  switch (rule.family) {
    case 'map':
      return rule.states === 2 ? bitKernel(rule.lives) : generationsKernel(rule);
    case 'range':
      return rangeKernel(rule);
    case 'table':
      return tableKernel(rule);
    case 'custom':
      return CUSTOM_KERNEL;
  }
}

export function kernelFor(rule: Rule): Kernel {
  if (!kernels.has(rule)) kernels.set(rule, createKernel(rule));
  return kernels.get(rule)!;
}
