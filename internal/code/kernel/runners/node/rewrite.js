// A cell becomes the body of an async function, and its declarations become assignments to globals.
// No edit adds or removes a line.

// Node.js has a parser for its own REPL, which --expose-internals makes public.
/** @type {typeof import('acorn')} */
const acorn = require(String('internal/deps/acorn/acorn/dist/acorn'));

/** @typedef {import('acorn').AnyNode} Node */

class Rewrite {
  /** @type {{start: number, end: number, text: string}[]} */
  edits = [];
  /** @type {string[]} */
  names = [];
  /** @type {string[]} */
  hoisted = [];

  /** @param {string} code */
  constructor(code) {
    this.code = code;
    const { body } = acorn.parse(code, {
      ecmaVersion: 'latest',
      allowAwaitOutsideFunction: true,
      allowImportExportEverywhere: true,
      allowReturnOutsideFunction: true,
      allowHashBang: false,
    });
    const last = body.findLast((node) => node.type !== 'EmptyStatement');
    if (last?.type === 'ExpressionStatement') this.insert(last.start, ';return (');
    for (const node of body) this.statement(node);
    if (last?.type === 'ExpressionStatement') this.insert(this.endOf(last), ')');
  }

  toString() {
    let text = '';
    let at = 0;
    for (const edit of this.edits.sort((a, b) => a.start - b.start)) {
      text += this.code.slice(at, edit.start) + edit.text;
      at = edit.end;
    }
    return `(async () => {${this.hoisted.join('')}${text}${this.code.slice(at)}\n})`;
  }

  /** @type {(start: number, end: number, text: string) => void} */
  replace = (start, end, text) => void this.edits.push({ start, end, text: text + this.code.slice(start, end).replace(/[^\n]/g, '') });

  /** @type {(at: number, text: string) => void} */
  insert = (at, text) => this.replace(at, at, text);

  /** @type {(node: Node) => number} */
  endOf = (node) => node.end - Number(this.code[node.end - 1] === ';');

  /** @param {Node} node */
  statement(node) {
    if (node.type === 'ExportNamedDeclaration' && node.declaration) {
      this.replace(node.start, node.declaration.start, ';');
      this.statement(node.declaration);
    } else if (node.type === 'ImportDeclaration') {
      this.importing(node);
    } else if (node.type === 'VariableDeclaration') {
      this.variables(node, true);
    } else if (node.type === 'ClassDeclaration' && node.id) {
      this.names.push(node.id.name);
      this.insert(node.start, `;${node.id.name} = `);
      this.visit(node, false);
      this.insert(node.end, ';');
    } else if (node.type === 'FunctionDeclaration' && node.id) {
      // Under another name, so that its callers see a later declaration too.
      const { name, start } = node.id;
      this.names.push(name);
      this.hoisted.push(`${name} = $agora.name($agora_${name}, '${name}');`);
      this.insert(start, '$agora_');
      this.visit(node, false);
    } else {
      this.visit(node, true);
    }
  }

  /** @param {import('acorn').ImportDeclaration} node */
  importing(node) {
    const type = node.attributes?.length ? `, {with: {type: 'json'}}` : '';
    const module = `await import(${node.source.raw}${type})`;
    const assignments = node.specifiers.map((specifier) => {
      this.names.push(specifier.local.name);
      if (specifier.type === 'ImportNamespaceSpecifier') return `${specifier.local.name} = ${module}`;
      const key = specifier.type === 'ImportSpecifier' ? this.code.slice(specifier.imported.start, specifier.imported.end) : 'default';
      return `({${key}: ${specifier.local.name}} = ${module})`;
    });
    this.replace(node.start, node.end, ';');
    this.hoisted.push(`${assignments.join(', ') || module};`);
  }

  /**
   * @param {import('acorn').VariableDeclaration} node
   * @param {boolean} isStatement
   */
  variables(node, isStatement) {
    this.replace(node.start, node.declarations[0].start, 'void (');
    for (const declarator of node.declarations) {
      this.bind(declarator.id);
      this.visit(declarator, true);
      if (!declarator.init && node.kind !== 'var') this.insert(declarator.end, ' = void 0');
    }
    const end = this.endOf(node);
    this.insert(end, isStatement && end === node.end ? ');' : ')');
  }

  /** @param {Node | null} pattern */
  bind(pattern) {
    if (pattern?.type === 'Identifier') this.names.push(pattern.name);
    else if (pattern?.type === 'ObjectPattern')
      for (const part of pattern.properties) this.bind(part.type === 'Property' ? part.value : part);
    else if (pattern?.type === 'ArrayPattern') for (const part of pattern.elements) this.bind(part);
    else if (pattern?.type === 'AssignmentPattern') this.bind(pattern.left);
    else if (pattern?.type === 'RestElement') this.bind(pattern.argument);
  }

  /**
   * Finds each await, and each var outside a function.
   * @param {Node} node
   * @param {boolean} outside
   */
  visit(node, outside) {
    const inside = !outside || node.type.includes('Function') || node.type === 'StaticBlock';
    if (node.type === 'AwaitExpression') this.insert(node.start + 'await'.length, ' $agora.resume(');
    for (const [key, children] of Object.entries(node)) {
      for (const child of [children].flat()) {
        if (typeof child?.type !== 'string') continue;
        if (inside || child.kind !== 'var') {
          this.visit(child, !inside);
        } else if (key === 'left') {
          this.replace(child.start, child.declarations[0].start, '');
          this.bind(child.declarations[0].id);
        } else {
          this.variables(child, key !== 'init');
        }
      }
    }
    if (node.type === 'AwaitExpression') this.insert(node.end, ')');
  }
}

module.exports = { Rewrite };
