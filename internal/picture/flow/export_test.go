package flow

// Levels is how many ways of folding there are.
var Levels = len(levels)
