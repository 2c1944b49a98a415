// Git's config holds tokens in many places, so a run keeps the value of a setting only where it cannot be one.

const PLAIN_KEY =
  /^(?:core\.(?:hookspath|worktree|autocrlf|eol|excludesfile|attributesfile)|user\.(?:name|email)|(?:pull|push|merge|init)\.[a-z]+|remote\..+\.fetch|branch\..+\.(?:merge|rebase))$/;
const PLAIN_VALUE = /^(?:true|false|yes|no|on|off|\d?)$/i;
/** An address with no user, password or query. */
const PLAIN_ADDRESS = /^(?:(?:https?|ssh|git):\/\/(?:git@)?|git@)[\w.-]+[:/][\w./~-]*$/;
const HIDDEN = '\0';

export const isHidden = (value: string): boolean => value.startsWith(HIDDEN);

/** A setting, as its key, a line end and its value, with a digest in place of whatever may be secret. */
export function withoutSecrets(entry: string): string {
  const [, name = '', value = ''] = /^(.*)\n?([\s\S]*)$/.exec(entry) ?? [];
  const key = name.replace(/\/\/[^/]*@/, '//…@');
  const plain =
    PLAIN_KEY.test(key) || PLAIN_VALUE.test(value) || (/^remote\..+url$/.test(key) && PLAIN_ADDRESS.test(value));
  if (key === name && (plain || isHidden(value))) return entry;
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(entry).digest('base64');
  return `${key}\n${HIDDEN}${digest.slice(0, 12)}`;
}
