/** Whether a sweep's old text is still there. Where it is part of the new text, as `v2.3` is of `v2.3.1`, it is not. */
export function hasOldText(content: string, find: string, replace = ''): boolean {
  const text = content.replaceAll('\r\n', '\n');
  return (replace.includes(find) ? text.split(replace) : [text]).some((part) => part.includes(find));
}
