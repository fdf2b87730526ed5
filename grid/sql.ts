import { type Expr, type ExprBinary, parse } from 'pgsql-ast-parser';
import type { Scalar } from './fields.ts';
import { and, Column, type Comparison, not, or, type Predicate, QueryError } from './predicate.ts';

const MAX_CHARACTERS = 4000;

const MIRRORED: Record<Comparison, Comparison> = { '=': '=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

const SUPPORTED = 'use =, <>, <, <=, >, >=, IN, BETWEEN, LIKE, IS NULL, AND, OR and NOT';

/** Reads the text of a WHERE clause, such as `unitType = 'ICM4' AND carriages > 3`. */
export function parseWhere(text: string): Predicate {
  if (text.length > MAX_CHARACTERS) {
    throw new QueryError(`a predicate has at most ${MAX_CHARACTERS} characters`);
  }
  let expression: Expr;
  try {
    expression = parse(text, 'expr');
  } catch (error) {
    const column = /col (\d+)/.exec((error as Error).message)?.[1];
    throw new QueryError(
      column
        ? `cannot read the predicate at character ${column}; a field named like an SQL word needs "double quotes"`
        : 'the predicate ends too soon',
    );
  }
  return condition(expression);
}

function condition(node: Expr): Predicate {
  if (node.type === 'ref') return column(node).is('=', true);
  if (node.type === 'binary') return binary(node);
  if (node.type === 'unary' && node.op === 'NOT') return not(condition(node.operand));
  if (node.type === 'unary' && node.op === 'IS NULL') return column(node.operand).isNull();
  if (node.type === 'unary' && node.op === 'IS NOT NULL') return not(column(node.operand).isNull());
  if (node.type === 'ternary' && node.op.endsWith('BETWEEN')) {
    const within = column(node.value).between(literal(node.lo), literal(node.hi));
    return node.op === 'BETWEEN' ? within : not(within);
  }
  throw new QueryError(`the predicate is not a condition that is supported: ${SUPPORTED}`);
}

function binary(node: ExprBinary): Predicate {
  const { op, left, right } = node;
  switch (op) {
    case 'AND':
      return and(condition(left), condition(right));
    case 'OR':
      return or(condition(left), condition(right));
    case 'IN':
      return column(left).in((right.type === 'list' ? right.expressions : [right]).map(literal));
    case 'LIKE':
      return column(left).like(String(literal(right)));
    case '!=':
      return not(binary({ ...node, op: '=' }));
    case 'NOT IN':
      return not(binary({ ...node, op: 'IN' }));
    case 'NOT LIKE':
      return not(binary({ ...node, op: 'LIKE' }));
    case '=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return left.type === 'ref'
        ? column(left).is(op, literal(right))
        : column(right).is(MIRRORED[op], literal(left));
    default:
      throw new QueryError(`${op} is not supported: ${SUPPORTED}`);
  }
}

function column(node: Expr): Column {
  if (node.type !== 'ref' || node.table) throw new QueryError('each condition must name one field');
  return new Column(node.name);
}

function literal(node: Expr): Scalar {
  switch (node.type) {
    case 'string':
    case 'integer':
    case 'numeric':
    case 'boolean':
      return node.value;
    case 'null':
      throw new QueryError('compare with NULL by IS NULL or IS NOT NULL');
    case 'ref':
      throw new QueryError(`${node.name} is not a value: text goes in 'single quotes'`);
    default:
      throw new QueryError("a field can only be compared with 'text', a number, true or false");
  }
}
