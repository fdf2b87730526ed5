import { type ReactNode, useState } from 'react';
import type { Health } from '../../domain/api.ts';
import { useWords } from '../language.ts';
import { Modal } from './modal.tsx';
import { useShortcuts } from './shortcuts.ts';
import { WORDS } from './words.ts';

/** The node that serves this desk. The others are a key away. */
export function Nodes({ node, role, members }: Pick<Health, 'node' | 'role' | 'members'>): ReactNode {
  const { cluster: words } = useWords(WORDS);
  const [open, setOpen] = useState(false);
  useShortcuts({ o: members !== undefined && (() => setOpen(true)) });
  if (!members) return null;
  const ready = members.filter((member) => member.ready).length;
  const isLed = members.some((member) => member.role === 'leader');
  return (
    <div className="figure">
      <button
        type="button"
        className={isLed && ready === members.length ? 'link' : 'link wrong'}
        aria-haspopup="dialog"
        aria-keyshortcuts="o"
        onClick={() => setOpen(true)}
      >
        {words.node} {node}: {words.roles[role]},{' '}
        {isLed ? words.ready(ready, members.length) : words.noLeader}
      </button>
      {open && (
        <Modal title={words.nodes} onClose={() => setOpen(false)}>
          <table className="listing">
            <thead>
              <tr>
                {[words.node, ...words.columns].map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {members.map((member) => (
                <tr key={`${member.node} ${member.url} ${member.role}`}>
                  <th scope="row">
                    {member.node} {member.node === node && <span className="quiet">({words.own})</span>}
                  </th>
                  <td>{words.roles[member.role]}</td>
                  <td>{member.ready ? words.yes : words.no}</td>
                  <td>{member.behind}</td>
                  <td>{member.site}</td>
                  <td>{member.version}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Modal>
      )}
    </div>
  );
}
