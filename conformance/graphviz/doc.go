// Package graphviz contains only tests.
// They make Graphviz lay out the DOT that the command line writes, and compare Topolens's own layout with the result.
// Graphviz is built from the module in dot/, so it does not need to be installed.
package graphviz
