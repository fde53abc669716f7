package flow

// Levels is the number of folding levels.
var Levels = len(levels)
