// The names that a task's wording changes in a way that breaks their users.

import { once, unique } from '../../base/collections.ts';

const KIND =
  '(?:exported |public |old |unused |deprecated )?(?:function|method|class|type|interface|struct|enum|trait|constant|export|helper|hook|component)';
/** A word that is plainly code, by its marks or its spelling. */
const CODE = String.raw`\x60([\w$.:]+)(?:\([^\x60]*\))?\x60|(?<![\w$.:])([\w$.:]+)\(\)|([\w$]*(?:[a-z\d][A-Z]|[^\W_]_)[\w$]*)`;
const NAME = String.raw`(?:the )?(?:${KIND} )?(?:${CODE}|(?<=${KIND} )([\w$]+)|([\w$]+)(?= ${KIND}\b))(?![\w$/]|\.\w)`;
const SHAPE = '(?:signature|return type|return value|parameters|arguments|params|props)';
const CHANGE = '(?:[Cc]hange|[Uu]pdate|[Rr]eorder|[Ss]implify)';

const PHRASES = once(() =>
  [
    String.raw`(?:[Rr]ename|[Rr]emove|[Dd]elete|[Dd]rop|[Mm]ove|[Ii]nline|[Uu]nexport) ${NAME}(?!['’]s| (?:calls?|usages?|uses?|imports?)\b)`,
    `${CHANGE} the ${SHAPE} of ${NAME}`,
    // Here even a plain word can only be a name.
    String.raw`[Rr]ename ([\w$.:]+) (?:to|->|→) `,
    String.raw`${CHANGE} the (?:signature|return type) of (?!the )([\w$]+(?:(?:\.|::)[\w$]+)*)`,
    `${CHANGE} ${NAME}(?:['’]s)? ${SHAPE}`,
    String.raw`(?:[Aa]dd|[Rr]emove|[Dd]rop) (?:(?!optional)\S+ ){1,3}(?:parameter|argument|param) (?:\S+ )?(?:to|from) ${NAME}`,
    `(?:[Mm]ake|${CHANGE}) ${NAME} (?:to |so that it |so it )?(?:async|private|(?:take|require)s? (?!an optional)|returns? an? )`,
  ].map((phrase) => new RegExp(String.raw`(?<!(?:[Nn]ot|[Nn]ever|n['’]t) )\b${phrase}`, 'g')),
);

/** Most tasks fail this, which spares building the phrases. */
const MAY_NAME_CODE = new RegExp(`${CODE}|${KIND}|[Rr]ename|signature`);

export const changedNames = (text: string): string[] =>
  MAY_NAME_CODE.test(text)
    ? unique(
        PHRASES().flatMap((phrase) =>
          [...text.matchAll(phrase)].flatMap((found) => found.slice(1).find(Boolean) ?? []),
        ),
      )
    : [];
