export interface ErrorDetails extends ErrorOptions {
  /** What the user can do about it, as a sentence. */
  hint?: string;
}

/** A failure that the user can act on. Any other exception is a bug in lifereel. */
export class LifereelError extends Error {
  override name = 'LifereelError';
  readonly hint?: string;

  constructor(message: string, { hint, ...options }: ErrorDetails = {}) {
    super(message, options);
    this.hint = hint;
  }
}

/** An option, pattern, rule or picture that is wrong, unsupported or past a limit. */
export class InputError extends LifereelError {
  override name = 'InputError';
}

/** A file, stream or encoder that failed to take the result. */
export class OutputError extends LifereelError {
  override name = 'OutputError';
}
