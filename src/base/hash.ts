/** A short name for a text. It is no defence against someone who wants two alike. */
export function shortHash(text: string, factor = 16_777_619): string {
  let sum = 0;
  for (let n = 0; n < text.length; n += 1) sum = Math.imul(sum ^ text.charCodeAt(n), factor) >>> 0;
  return sum.toString(36);
}
