/** The fenced blocks of a page. */
export const fencesOf = (text) =>
  [...text.matchAll(/^(`{3,})(\w*) ?(.*)\n([\s\S]*?)^\1$/gm)].map(([, , language, label, body]) => ({
    language,
    label,
    body,
  }));
