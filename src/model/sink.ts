/** Where one output goes. One owner either finishes and commits it, or aborts it. */
export interface Sink<Item> {
  /** Resolves when the sink is ready for more. */
  write(item: Item): Promise<void>;
  /** Completes the output beside its target, and gives its size in bytes. */
  finish(): Promise<number>;
  /** Moves the finished output onto its target. */
  commit(): Promise<void>;
  /** Leaves no process or temporary file, and the target as it was. Safe at any time. */
  abort(): Promise<void>;
}
