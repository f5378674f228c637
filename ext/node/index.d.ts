/** Returns the library's path as loadExtension takes it, without the suffix. */
export function loadablePath(): string;

/** Adds the hmm functions to a database of better-sqlite3 or node:sqlite. */
export function load(db: { loadExtension(path: string): unknown }): void;
