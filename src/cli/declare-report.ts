export function declareReport(): void {}
