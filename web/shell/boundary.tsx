import { Component, type ReactNode } from 'react';
import { useWords } from '../language.ts';
import { WORDS } from './words.ts';

function Broken({ error, onRetry }: { error: string; onRetry: () => void }): ReactNode {
  const words = useWords(WORDS);
  return (
    <div className="broken" role="alert">
      <b>{words.broken}</b>
      <code>{error}</code>
      <button type="button" onClick={onRetry}>
        {words.retry}
      </button>
    </div>
  );
}

/** Keeps one panel's failure from the others, and from looking like an empty panel. */
export class Boundary extends Component<{ children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: String(error) };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (error === undefined) return this.props.children;
    return <Broken error={error} onRetry={() => this.setState({ error: undefined })} />;
  }
}
