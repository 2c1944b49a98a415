import type { AssignmentExpression, Node, Program } from 'oxc-parser';
import type { Export, Module } from './module.ts';

const MOCKERS =
  /^(?:(?:vi|vitest|jest)\.(?:(?:do)?(?:[uU]n)?[mM]ock|setMock|unstable_mockModule|(?:require|import)(?:Actual|Mock))|mock\.module)$/;

const keyOf = (node: Node): string | undefined =>
  node.type === 'Identifier' ? node.name : node.type === 'Literal' ? String(node.value) : undefined;

/** `a.b.c` for a chain of plain names. */
function dotted(node: Node, depth = 0): string {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'MemberExpression' && depth < 3
    ? `${dotted(node.object, depth + 1)}.${keyOf(node.property)}`
    : '';
}

function literal(node: Node | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  return node?.type === 'TemplateLiteral' && !node.expressions.length
    ? (node.quasis[0]?.value.cooked ?? undefined)
    : undefined;
}

/** The specifier, if this node loads or mocks a module. */
function loaded(node: Node): string | undefined {
  if (node.type === 'ImportExpression') return literal(node.source);
  if (node.type === 'TSExternalModuleReference') return node.expression.value;
  if (node.type !== 'CallExpression') return undefined;
  const callee = dotted(node.callee);
  return callee === 'require' || MOCKERS.test(callee) ? literal(node.arguments[0]) : undefined;
}

const isTransparent = ({ type }: Node): boolean =>
  type === 'AwaitExpression' || type === 'TSAsExpression' || type === 'TSNonNullExpression';

/** Adds what the module record lacks: `require`, `import()`, mocks, and CommonJS exports. */
export function addCalls(program: Program, module: Module, membersUsed: (namespace: string) => string[]): void {
  const parents = new Map<Node, Node>();
  const bindings = new Map<string, Export>();
  const assignments: AssignmentExpression[] = [];

  function namesBoundBy(pattern: Node | undefined, specifier: string): string[] {
    if (pattern?.type === 'Identifier') {
      bindings.set(pattern.name, { specifier, typeOnly: false });
      return membersUsed(pattern.name);
    }
    if (pattern?.type !== 'ObjectPattern') return [];
    return pattern.properties.flatMap((property) => {
      const name = property.type === 'Property' ? keyOf(property.key) : undefined;
      if (name && property.value?.type === 'Identifier')
        bindings.set(property.value.name, { specifier, name, typeOnly: false });
      return name ?? [];
    });
  }

  function namesTaken(load: Node, specifier: string): string[] {
    let user = parents.get(load);
    while (user && isTransparent(user)) user = parents.get(user);
    if (user?.type === 'VariableDeclarator' || user?.type === 'TSImportEqualsDeclaration')
      return namesBoundBy(user.id, specifier);
    if (user?.type === 'AssignmentExpression') return namesBoundBy(user.left, specifier);
    if (user?.type !== 'MemberExpression') return [];
    const call = parents.get(user);
    const callback = keyOf(user.property) === 'then' && call?.type === 'CallExpression' ? call.arguments[0] : undefined;
    return callback && 'params' in callback
      ? namesBoundBy(callback.params[0], specifier)
      : [keyOf(user.property) ?? ''];
  }

  const pending: Node[] = [program];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const specifier = loaded(node);
    if (specifier) {
      const owner = parents.get(node);
      const typeOnly = owner?.type === 'TSImportEqualsDeclaration' && owner.importKind === 'type';
      module.imports.push({
        specifier,
        names: namesTaken(node, specifier),
        typeOnly,
        start: node.start,
        end: node.end,
      });
    } else if (node.type === 'AssignmentExpression') assignments.push(node);
    for (const value of Object.values(node)) {
      if (typeof value !== 'object') continue;
      for (const inner of Array.isArray(value) ? value : [value]) {
        if (!inner?.type) continue;
        parents.set(inner, node);
        pending.push(inner);
      }
    }
  }
  for (const assignment of assignments) addCommonJsExport(assignment, bindings, module);
}

function addCommonJsExport({ left, right }: AssignmentExpression, bindings: Map<string, Export>, module: Module): void {
  function origin(value: Node): Export {
    const whole = (node: Node): Export | undefined => {
      const specifier = loaded(node);
      return specifier ? { specifier, typeOnly: false } : bindings.get(dotted(node));
    };
    const object = value.type === 'MemberExpression' ? whole(value.object) : undefined;
    if (object && !object.name && value.type === 'MemberExpression') return { ...object, name: keyOf(value.property) };
    return whole(value) ?? { typeOnly: false };
  }
  function addStar(value: Node): void {
    const { specifier, name } = origin(value);
    if (specifier && !name) module.stars.push(specifier);
  }

  const name = /^(?:module\.)?exports\.([^.]+)$/.exec(dotted(left))?.[1];
  if (name) module.exports.set(name, origin(right));
  if (dotted(left) !== 'module.exports') return;
  if (right.type !== 'ObjectExpression') addStar(right);
  for (const property of right.type === 'ObjectExpression' ? right.properties : []) {
    if (property.type === 'SpreadElement') addStar(property.argument);
    else module.exports.set(keyOf(property.key) ?? '', origin(property.value));
  }
}
