import { unique, uniqueBy } from '../../base/collections.ts';
import { placeIn } from '../../base/source.ts';
import type { Link } from '../language.ts';
import { type Guess, guessChains, guessStrings } from './guesses.ts';
import { extended, type Reference, referenceIn } from './references.ts';
import type { Statement } from './statements.ts';
import type { Use } from './syntax.ts';
import type { Opened, Step, Tracer } from './trace.ts';

export interface PythonLink extends Link {
  /** An import statement spells the target itself, as tools that follow no names require. */
  direct: boolean;
}

/** The uses in a file that lead to a target. A statement is parsed only if a guess at it leads to something new. */
export function findLinks(
  file: string,
  module: Opened,
  { trace, starsWith }: Tracer,
  isTarget: (file: string) => boolean,
): PythonLink[] {
  const source = { file, text: module.text };
  const links = new Map<string, Omit<PythonLink, 'names'> & { names: Set<string> }>();
  const stepsOf = (reference: Reference): Step[] =>
    trace(module.resolver, reference).steps.filter((step) => step.file !== file && isTarget(step.file));
  const keyOf = (target: string, typeOnly: boolean): string => `${typeOnly} ${target}`;
  const isNew = ({ file: target, name }: Step): boolean => {
    const link = links.get(keyOf(target, false));
    return !link || (!!name && !link.names.has(name));
  };

  function add({ file: target, name }: Step, start: number, end: number, typeOnly: boolean, direct = false): void {
    const at = placeIn(source, start, end);
    const link = links.getOrInsert(keyOf(target, typeOnly), { target, names: new Set(), at, typeOnly, direct });
    link.direct ||= direct;
    if (name) link.names.add(name);
  }

  /** What a use may stand for, given the scope that it is in. */
  function meaningsOf({ dotted, kind }: Use, { scope }: Statement): (Reference & { typeOnly?: boolean })[] {
    if (kind !== 'chain') return [referenceIn(dotted)];
    const [root = '', ...rest] = dotted.split('.');
    if (!module.mayImport(root)) return [];
    return (
      module.lookUp(root, scope)?.map(({ bound, typeOnly }) => ({ ...extended(bound, rest), typeOnly })) ??
      starsWith(module, root).map((star) => ({ ...extended(star, [root, ...rest]), typeOnly: star.typeOnly }))
    );
  }

  const confirmed = new Set<Statement>();
  function confirm({ offset }: Guess): void {
    const statement = module.statementAt(offset);
    if (!statement || confirmed.has(statement)) return;
    confirmed.add(statement);
    for (const use of module.usesIn(statement)) {
      const start = statement.start + use.offset;
      for (const meaning of meaningsOf(use, statement))
        for (const step of stepsOf(meaning)) {
          const neverRuns = statement.typeOnly || use.typeOnly || meaning.typeOnly;
          add(step, start, start + use.dotted.length, !!(neverRuns || (use.kind === 'patch' && step.borrowed)));
        }
    }
  }

  for (const { statement, items } of module.guessed) {
    if (!items.some((item) => stepsOf(item).length)) continue;
    const { start, text, typeOnly } = statement;
    for (const item of module.importsIn(statement))
      for (const step of stepsOf(item)) add(step, start, start + text.search(/[\r\n]|$/), typeOnly, step.direct);
  }

  for (const guess of guessStrings(module.text)) if (stepsOf(referenceIn(guess.dotted)).some(isNew)) confirm(guess);

  const imported = module.guessed.flatMap(({ items }) => items);
  const modules = Map.groupBy(
    uniqueBy(imported, ({ local, bound }) => `${local} ${bound.module} ${bound.names}`).filter(
      ({ bound }) => trace(module.resolver, bound).isModule,
    ),
    ({ local }) => local,
  );
  const meanings = new Map<string, Step[]>();
  function mayMean(dotted: string): Step[] {
    const [root = '', ...rest] = dotted.split('.');
    return [
      ...(modules.get(root) ?? []).map(({ bound }) => extended(bound, rest)),
      ...starsWith(module, root).map((star) => extended(star, [root, ...rest])),
    ].flatMap(stepsOf);
  }
  for (const guess of guessChains(module.text, modules.has('*') ? undefined : [...modules.keys()]))
    if (meanings.getOrInsertComputed(guess.dotted, mayMean).some(isNew)) confirm(guess);

  return [...links.values()]
    .map((link) => ({ ...link, names: unique(link.names) }))
    .sort((a, b) => a.at.start - b.at.start);
}
