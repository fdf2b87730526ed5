export function declareReplay(): void {}
