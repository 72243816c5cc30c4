import { InputError } from '../../model/errors.js';

/** A line of a `.rule` file that is not empty once its comment is gone. */
export interface RuleLine {
  readonly text: string;
  readonly number: number;
}

export class Section {
  readonly lines: RuleLine[] = [];

  constructor(
    private readonly fileName: string,
    readonly heading: RuleLine,
  ) {}

  error(line: RuleLine, cause: string): InputError {
    return new InputError(`${this.fileName}:${line.number}: ${cause}`);
  }

  /** The value on a line such as `n_states:4`. Every setting is given exactly once. */
  setting(key: string): RuleLine {
    const [line, repeat] = this.lines.filter(({ text }) => keyOf(text) === key);
    if (!line) throw this.error(this.heading, `${key} is missing`);
    if (repeat) throw this.error(repeat, `${key} may be given only once`);
    return { text: line.text.replace(/^\w+\s*[:=]\s*/, ''), number: line.number };
  }

  /** The lines that give none of these settings. */
  body(keys: readonly string[]): RuleLine[] {
    return this.lines.filter(({ text }) => !keys.includes(keyOf(text)));
  }

  stateCount(key: string): number {
    const line = this.setting(key);
    const states = Number(line.text);
    if (Number.isInteger(states) && states >= 2 && states <= 256) return states;
    throw this.error(line, `${key} must be from 2 to 256`);
  }
}

function keyOf(text: string): string {
  return /^(\w+)\s*[:=]/.exec(text)?.[1].toLowerCase() ?? '';
}

/** The sections by name, such as `TABLE`, in the file's order. A repeated one is ignored. */
export function splitSections(text: string, fileName: string): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section | undefined;
  text.split(/\r\n|[\r\n]/).forEach((whole, index) => {
    // Only ASCII has meaning here, and what is left is safe to quote in a message.
    const bare = whole
      .split('#', 1)[0]
      .replace(/\s/g, ' ')
      .replace(/[^ -~]/g, '?');
    const line = { text: bare.trim(), number: index + 1 };
    const name = /^@([A-Z]+)/.exec(line.text)?.[1];
    if (name) {
      section = new Section(fileName, line);
      if (!sections.has(name)) sections.set(name, section);
    } else if (line.text) {
      section?.lines.push(line);
    }
  });
  return sections;
}
