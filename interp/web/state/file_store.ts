// The user's own files, kept in the browser. Files that arrive together get a folder of their own, such as
// "shared/club.rules": they still find each other with `use`, and can never take the place of what is already here.

export type Files = [path: string, text: string][];

const PREFIX = "muster:file:";

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function nameOf(path: string): string {
  return path.slice(folderOf(path).length);
}

export function stemOf(path: string): string {
  return nameOf(path).replace(/\.[^.]*$/, "");
}

/** Runs something on the browser's storage, which may be full or switched off. */
export function withStorage<T>(
  use: (storage: Storage) => T,
  which: "localStorage" | "sessionStorage" = "localStorage",
): T | undefined {
  try {
    return use(window[which]);
  } catch {
    return undefined;
  }
}

export class FileStore {
  private readonly texts = new Map<string, string>();
  onUnsaved?: () => void;
  /** Another tab has written or removed this file. */
  onChangedElsewhere?: (path: string) => void;
  /** The browser's storage has been emptied, and the files are now only in this tab. */
  onCleared?: () => void;
  private lasting?: Promise<boolean>;

  constructor() {
    for (const key of withStorage((storage) => Object.keys(storage)) ?? []) {
      if (key.startsWith(PREFIX)) this.texts.set(key.slice(PREFIX.length), localStorage.getItem(key) ?? "");
    }
    addEventListener("storage", ({ key, newValue, storageArea }) => {
      if (key === null && storageArea === localStorage && this.texts.size > 0) this.onCleared?.();
      if (!key?.startsWith(PREFIX)) return;
      const path = key.slice(PREFIX.length);
      if (newValue === null) this.texts.delete(path);
      else this.texts.set(path, newValue);
      this.onChangedElsewhere?.(path);
    });
  }

  paths(): string[] {
    return [...this.texts.keys()].sort();
  }

  read(path: string): string | undefined {
    return this.texts.get(path);
  }

  filesIn(folder: string): Files {
    return [...this.texts].filter(([path]) => folderOf(path) === folder);
  }

  write(path: string, text: string): void {
    this.texts.set(path, text);
    if (!this.save(path, text)) this.onUnsaved?.();
  }

  saveAll(): void {
    for (const [path, text] of this.texts) this.write(path, text);
  }

  /** The old name goes only once the new one is safely stored. */
  move(from: string, to: string): boolean {
    const text = this.read(from) ?? "";
    if (!this.save(to, text)) return false;
    this.texts.set(to, text);
    this.remove(from);
    return true;
  }

  /** Asks the browser not to clear its storage to make room, or after a time. Gives whether it agreed. */
  askToLast(): Promise<boolean> {
    return (this.lasting ??= isSecureContext ? navigator.storage.persist().catch(() => false) : Promise.resolve(false));
  }

  private save(path: string, text: string): boolean {
    void this.askToLast();
    const saved = withStorage((storage) => {
      storage.setItem(PREFIX + path, text);
      return true;
    });
    return saved ?? false;
  }

  remove(path: string): void {
    this.texts.delete(path);
    withStorage((storage) => {
      storage.removeItem(PREFIX + path);
    });
  }

  /** Adds a file under `wanted`, or under a numbered name if another text has that. Gives the path used. */
  add(wanted: string, text: string): string {
    let path = wanted;
    for (let copy = 2; (this.read(path) ?? text) !== text; copy++) {
      path = `${folderOf(wanted)}${stemOf(wanted)}_${copy}.rules`;
    }
    this.write(path, text);
    return path;
  }

  /** If one of several would be renamed, the others would `use` the wrong file, so they get a folder. Gives the paths. */
  addTogether(files: Files, apart = false): string[] {
    const clash = files.length > 1 && files.some(([name, text]) => (this.read(name) ?? text) !== text);
    const folder = (apart || clash) && new Map(files).size === files.length ? this.adopt(files) : "";
    return files.map(([name, text]) => this.add(folder + name, text));
  }

  /** Adds files to a folder that is empty or already holds just these. Gives the folder. */
  adopt(files: Files): string {
    for (let copy = 1; ; copy++) {
      const folder = copy === 1 ? "shared/" : `shared ${copy}/`;
      const held = this.filesIn(folder).length;
      if (held === files.length && files.every(([name, text]) => this.read(folder + name) === text)) return folder;
      if (held > 0) continue;
      for (const [name, text] of files) this.write(folder + name, text);
      return folder;
    }
  }
}
