import { useEffect, useEffectEvent } from 'react';

/** Binds single keys for the whole page, except while a person types or a dialog is open. */
export function useShortcuts(actions: Readonly<Record<string, (() => void) | false | undefined>>): void {
  const press = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    if (!action || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
      return;
    if ((event.target as Element).closest('input:not([type=range]), select, textarea')) return;
    if (document.querySelector('dialog[open]')) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  }, []);
}
