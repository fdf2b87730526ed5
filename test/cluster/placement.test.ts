import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { place } from '../../src/networks/placement.ts';

const networksOf = (count) => Array.from({ length: count }, (_, index) => `n${index}`);
const hostsOf = (...cores) => cores.map((each, index) => ({ node: `h${index}`, cores: each }));
const led = (placed, { node }) => [...placed.values()].filter(([leader]) => leader === node).length;

test('every network has its copies on different nodes, and equal nodes lead equally many', () => {
  const some = (max) => fc.integer({ min: 1, max });
  const property = fc.property(some(40), some(7), some(3), (networks, nodes, copies) => {
    const hosts = hostsOf(...Array(nodes).fill(4));
    const placed = place(networksOf(networks), hosts, copies);

    for (const own of placed.values()) expect(new Set(own).size).toBe(Math.min(copies, nodes));
    const counts = hosts.map((host) => led(placed, host));
    expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    expect(place(networksOf(networks), hosts.toReversed(), copies)).toEqual(placed);
  });
  fc.assert(property, { seed: 7, numRuns: 60 });
});

test('a node with more cores leads more', () => {
  const hosts = hostsOf(2, 6, 4);
  const placed = place(networksOf(24), hosts, 2);

  expect(hosts.map((host) => led(placed, host))).toEqual([4, 12, 8]);
});

test('a tenth node takes its share of a hundred networks, and few others move', () => {
  const [before, after] = [9, 10].map((nodes) => place(networksOf(100), hostsOf(...Array(nodes).fill(8)), 2));

  expect([...after].filter(([network, [leader]]) => before.get(network)[0] !== leader).length).toBeLessThan(
    25,
  );
});
