package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"topolens/internal/analysis/gate"
	"topolens/internal/format"
	"topolens/internal/host/git"
	"topolens/internal/input/config"
	"topolens/internal/input/link"
	"topolens/internal/util/words"
)

// gateFlags are those of check and of accept, which must come to the same verdict.
type gateFlags struct {
	base   *string
	failOn *choice
}

func addGateFlags(cmd *cobra.Command) gateFlags {
	return gateFlags{
		cmd.Flags().String("base", "", "the branch or commit `REF` that this is to be merged into (default: base in "+config.Name+")"),
		choiceFlag(cmd, "fail-on", "what fails, in place of the level in "+config.Name+"; caution takes in new warnings", config.Levels...),
	}
}

func (f gateFlags) check(cmd *cobra.Command, p *project) (*gate.Result, error) {
	if cmd.Flags().Changed("base") && *f.base == "" {
		return nil, errors.New("--base is blank, so there is nothing to compare with; is a variable not set?")
	}
	failOn := ""
	if cmd.Flags().Changed("fail-on") {
		failOn = f.failOn.value
	}
	checkout := git.Checkout{Dir: filepath.Dir(p.path)}
	ref, err := f.baseRef(cmd, p, checkout)
	if err != nil {
		return nil, err
	}
	if ref == "" {
		if _, err := p.acceptedText(); err != nil {
			return nil, err
		}
		head, ownPath := p.alone()
		return gate.Check(head, nil, ownPath, failOn)
	}
	r, err := checkAgainst(p, checkout, ref, failOn)
	if err != nil && *f.base == "" && ref != p.Base {
		const edited = "%w\nthis change edits the setting base, and %s holds until it is merged; if that branch is gone, give --base REF"
		return nil, fmt.Errorf(edited, err, words.Quote(ref))
	}
	if err != nil {
		return nil, err
	}
	for _, name := range []string{"config", "fail-on"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			r.Flags += " --" + name + " " + words.ForShell(flag.Value.String())
		}
	}
	return r, nil
}

// baseRef is blank if there is nothing to compare with.
func (f gateFlags) baseRef(cmd *cobra.Command, p *project, checkout git.Checkout) (string, error) {
	if noBase, _ := cmd.Flags().GetBool("no-base"); noBase || *f.base != "" { // only check has that flag
		return *f.base, nil
	}
	return p.baseInForce(checkout)
}

func checkAgainst(p *project, checkout git.Checkout, ref, failOn string) (*gate.Result, error) {
	mergeBase, err := checkout.MergeBase(ref)
	if err != nil {
		return nil, fmt.Errorf("the base cannot be read: %w", err)
	}
	defer mergeBase.Close()
	both, err := readVersions(p, checkout, ref, mergeBase)
	if both != nil {
		defer both.close()
	}
	if err != nil {
		return nil, err
	}
	r, err := gate.Check(both.head, both.base, both.ownPath, failOn)
	if err != nil {
		return nil, err
	}
	r.Base = &gate.Base{Ref: ref, Commit: mergeBase.ID}
	return r, nil
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether every application can be merged and deployed",
		Long: "Run the rules on each application in " + config.Name + ", compare it with the merge base, and check them all together.\n" +
			"Exit 0: it passes. 1: a breaking change or a new error. 2: something could not be read.",
		Args: cobra.NoArgs,
	}
	flags := addGateFlags(cmd)
	as := choiceFlag(cmd, "format", "what to write; markdown is a comment, github is annotations, and gitlab is a Code Quality report",
		"text", "json", "markdown", "sarif", "github", "gitlab")
	page := addPageFlag(cmd)
	cmd.Flags().Bool("no-base", false, "compare with nothing, and run only the rules")
	cmd.MarkFlagsMutuallyExclusive("base", "no-base")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		p, err := neededProject(cmd)
		var r *gate.Result
		if err == nil {
			r, err = flags.check(cmd, p)
		}
		if err != nil {
			// Else an earlier comment would stand.
			why := map[string]string{
				"markdown": format.UncheckedMarkdown(err),
				"github":   format.UncheckedAnnotation(err),
				"gitlab":   format.UncheckedCodeQuality(err, configInRepository(cmd)),
			}[as.value]
			return errors.Join(err, write(cmd, "", why))
		}
		output, err := formatCheck(r, as.value, cmp.Or(*page, p.Page), p.inRepository(cmd))
		return cmp.Or(err, write(cmd, "", output), verdict(r))
	}
	return cmd
}

func verdict(r *gate.Result) error {
	if r.Passes {
		return nil
	}
	return fmt.Errorf("the change %w in %s", errFails, words.Count(len(r.Failing()), "place"))
}

// inRepository gives the path from the top of the checkout of a file that the gate names.
func (p *project) inRepository(cmd *cobra.Command) func(string) string {
	return func(name string) string {
		// The change may have deleted the file, and a host can show a result only in one that is there.
		if !exists(p.beside(name)) {
			name = filepath.Base(p.path)
		}
		return filepath.ToSlash(inRepository(cmd, p.beside(name)))
	}
}

func addPageFlag(cmd *cobra.Command) *string {
	var page string
	cmd.Flags().Func("page", "the `URL` of your copy of the page, for links (default: page in "+config.Name+")", func(value string) error {
		if page = value; value == "" {
			return nil
		}
		return link.CheckPage(value)
	})
	return &page
}

func formatCheck(r *gate.Result, as, page string, inRepository func(string) string) (string, error) {
	switch as {
	case "json":
		return format.CheckJSON(r)
	case "markdown":
		return format.CheckMarkdown(r, page), nil
	case "sarif":
		return format.CheckSARIF(r, inRepository)
	case "gitlab":
		return format.CheckCodeQuality(r, inRepository)
	case "github":
		return format.CheckAnnotations(r, inRepository), nil
	}
	return format.CheckText(r), nil
}
