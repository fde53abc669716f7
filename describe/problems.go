package describe

import "fmt"

// mostListedProblems keeps a badly damaged description from filling the terminal.
const mostListedProblems = 20

// ListProblems has an entry "line N: message" for each of the first problems. If there are more, a last entry counts them.
func ListProblems(problems []Problem) (lines []string) {
	for i, problem := range problems {
		if i == mostListedProblems {
			return append(lines, fmt.Sprintf("and %d more; topolens analyze --format json lists all problems", len(problems)-i))
		}
		lines = append(lines, fmt.Sprintf("line %d: %s", problem.Line, problem.Message))
	}
	return lines
}
