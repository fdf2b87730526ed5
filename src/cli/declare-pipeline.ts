export function declarePipeline(): void {}
