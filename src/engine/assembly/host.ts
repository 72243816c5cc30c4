// What JavaScript provides. The two refusals throw, so they never return.

export declare function refuseMemory(): void;
export declare function refuseDistance(): void;
/** Takes three rows of three states, each with the west cell in its low byte. */
export declare function askRule(above: u32, beside: u32, below: u32): u32;
/** Calls `markRoot` on the tree of every world that shares this store. */
export declare function markRoots(): void;
