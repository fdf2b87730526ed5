import { useMemo } from 'react';
import { useLive } from './state/live.ts';
import { usePreferences } from './state/view.ts';

/** A component's words in the desk's language. Dutch must have all that English has. */
export function useWords<Words>(words: { readonly en: Words; readonly nl: NoInfer<Words> }): Words {
  return words[usePreferences((preferences) => preferences.language)];
}

export interface Clock {
  readonly timeZone: string;
  /** `08:35`. */
  time(seconds: number): string;
  /** `Mon 4 Jan`. */
  day(seconds: number): string;
  /** `1 h 5 min`, `12 min` or `40 s`, without a sign. */
  duration(seconds: number): string;
}

/** Times in the network's zone, whatever the browser's. */
export function useClock(): Clock {
  const timeZone = useLive((live) => live.status?.timeZone ?? 'UTC');
  const language = usePreferences((preferences) => preferences.language);
  return useMemo(() => {
    const format = (options: Intl.DateTimeFormatOptions): ((seconds: number) => string) => {
      const formatter = new Intl.DateTimeFormat(language === 'nl' ? 'nl' : 'en-GB', { timeZone, ...options });
      return (seconds) => formatter.format(seconds * 1000);
    };
    return {
      timeZone,
      time: format({ hour: '2-digit', minute: '2-digit' }),
      day: format({ weekday: 'short', day: 'numeric', month: 'short' }),
      duration(seconds) {
        const size = Math.round(Math.abs(seconds));
        const minutes = Math.round(size / 60);
        if (size < 60) return `${size} s`;
        const hours = minutes >= 60 ? `${Math.floor(minutes / 60)} ${language === 'nl' ? 'u' : 'h'}` : '';
        return `${hours} ${minutes % 60 > 0 ? `${minutes % 60} min` : ''}`.trim();
      },
    };
  }, [timeZone, language]);
}
