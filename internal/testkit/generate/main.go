// Command generate prints a synthetic description, for the benchmark:
//
//	generate many|one NODES SEED
package main

import (
	"fmt"
	"os"
	"strconv"

	"topolens/internal/testkit/synthetic"
)

func main() {
	nodes, _ := strconv.Atoi(os.Args[2])
	seed, _ := strconv.ParseUint(os.Args[3], 10, 64)
	if os.Args[1] == "one" {
		fmt.Print(synthetic.OneSubTopology(nodes, seed))
	} else {
		fmt.Print(synthetic.OfSize(nodes, seed))
	}
}
