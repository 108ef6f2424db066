// Which files use which. The compiler can say that only of rules with no mistake, so this looks at the lines.

import { type Files, nameOf } from "./file_store";

const USE_LINE = /^([ \t]*use[ \t]+)(?:["“]([^"”\n]+)["”]|([\p{L}\p{M}\p{N}_]+))/gimu;

function fileMeant(quoted?: string, bare?: string): string {
  return `${(quoted ?? bare ?? "").replace(/\.rules$/, "")}.rules`;
}

function usesFile(text: string, path: string): boolean {
  return [...text.matchAll(USE_LINE)].some(([, , quoted, bare]) => fileMeant(quoted, bare) === nameOf(path));
}

/** Of the files in a folder, those that name `path` in a `use` line. */
export function usersOf(path: string, folder: Files): Files {
  return folder.filter(([other, text]) => other !== path && usesFile(text, path));
}

/** The file at `path`, then all that it uses, directly or not. */
export function withAllUsed(path: string, folder: Files): Files {
  const found = folder.filter(([other]) => other === path);
  for (const [, text] of found)
    found.push(...folder.filter((file) => !found.includes(file) && usesFile(text, file[0])));
  return found;
}

export function withUseRenamed(text: string, path: string, spelling: string): string {
  return text.replace(USE_LINE, (line, start: string, quoted?: string, bare?: string) =>
    fileMeant(quoted, bare) === nameOf(path) ? start + spelling : line,
  );
}
