// Package graphviz holds tests only. They have Graphviz lay out the DOT that the command line writes, and hold
// Topolens's own layout against the result. Graphviz is built from the module in dot/, so none need be installed.
package graphviz
