import { createRoot } from 'react-dom/client';
import { refreshSession } from './session.ts';
import { Shell } from './shell/shell.tsx';

void refreshSession();
createRoot(document.getElementById('page') as HTMLElement).render(<Shell />);
