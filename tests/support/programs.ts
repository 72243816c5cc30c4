import which from 'which';

/** The path of a program on PATH. Tests that need one that is missing are skipped. */
export function findProgram(name: string) {
  return which.sync(name, { nothrow: true }) ?? undefined;
}
