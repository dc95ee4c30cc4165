// As the canvas has them: red, green and blue.

export const FLOOR = "241,240,228";
export const WALL = "74,83,104";
export const WATER = "125,183,227";
export const PATH = "59,79,224";
export const SHUT = "217,45,32";
export const INK = "27,33,48";
export const ONE_WAY = "232,89,12";
export const WALKER = "255,197,51";
