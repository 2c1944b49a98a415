interface Format {
  /** What a person calls it. */
  title: string;
  /** The key that holds an agent's files, and how to make an agent wait, if it has words of its own for those. */
  claimKey?: string;
  delay?(id: string): string;
}

/** Every format that is read, by its name for `--from`. */
export const FORMATS: Record<string, Format> = {
  markdown: { title: 'Markdown manifest' },
  yaml: { title: 'YAML manifest' },
  json: { title: 'JSON manifest' },
  gsd: { title: 'GSD phase', claimKey: 'files_modified', delay: (id) => `raise the \`wave\` of ${id}` },
  speckit: { title: 'spec-kit task list', delay: (id) => `take \`[P]\` off ${id}` },
  superpowers: { title: 'superpowers plan' },
  freeform: { title: 'free-form plan' },
  briefs: { title: 'folder of briefs' },
};
