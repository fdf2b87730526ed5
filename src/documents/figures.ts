export const FIGURES = {};
