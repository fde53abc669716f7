//go:build !first

package session

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"topolens/analyzer"
	"topolens/internal/analysis/running"
	"topolens/internal/input"
	"topolens/internal/input/config"
	"topolens/internal/input/recording"
)

// CommandLine is one run of the command line. It has a method for each command that works on files.
//
// A method may return both an answer and an error, so that one bad file does not hide the results for the other files.
type CommandLine struct {
	Disk Disk
	// ProjectPath is the path of the topolens.yaml in use, or blank if there is none.
	ProjectPath string
	Stated      Stated
	// Cluster has the paths that were given with --cluster.
	Cluster []string
	// Tell prints a line that is not part of the answer, such as a warning.
	Tell func(line string)

	knownProject lazy[*Project]
}

// Disk gives access to the user's files. This package never opens a file itself.
type Disk interface {
	// Read opens a file, or each file of a folder or a zip. The path "-" is standard input.
	Read(path string) []DiskFile
	// OpenProject reads a topolens.yaml.
	OpenProject(path string) (*Project, error)
	// ProjectIn returns the path of a folder's topolens.yaml. It returns "" for a folder without one, and for a file.
	ProjectIn(path string) string
	// OtherProjects lists the other topolens.yaml files in the same repository as path.
	OtherProjects(path string) []string
	// PathInRepository returns a file's path in the form that code scanning needs.
	PathInRepository(path string) string
}

// DiskFile is one text: a file, or an entry of a folder or a zip.
type DiskFile struct {
	input.File
	// Err says why there is no text, and names the file.
	Err error
	// IsProject marks a topolens.yaml in a folder or a zip. Most commands skip such a file.
	IsProject bool
}

// ErrFails marks an error for input that is valid but fails the check.
var ErrFails = errors.New("fails the check")

func (c *CommandLine) warn(warning any) { c.Tell(fmt.Sprint("warning: ", warning)) }

// appID returns the value of --app-id, including the site if one was given.
func (c *CommandLine) appID() string { return cmp.Or(c.Stated.Entry, c.Stated.ApplicationID) }

// project returns the topolens.yaml in use. If there is no such file, the project has no applications.
func (c *CommandLine) project() (*Project, error) {
	return c.knownProject.get(func() (p *Project, err error) {
		p = &Project{File: &config.File{}, Path: config.Name}
		if c.ProjectPath != "" {
			p, err = c.Disk.OpenProject(c.ProjectPath)
		}
		// ID@SITE is valid only as the name of an entry. Kafka would reject it as an application id.
		if err == nil && c.Stated.Entry != "" && len(p.Called(c.Stated.Entry)) == 0 {
			err = analyzer.CheckApplicationID(c.Stated.Entry)
		}
		return p, err
	})
}

// resolver returns a Resolver for the flags, the topolens.yaml in use and the recordings.
func (c *CommandLine) resolver(recordings []*recording.Recording) (*Resolver, error) {
	own, err := c.project()
	if err != nil {
		return nil, err
	}
	evidence := &Evidence{Recordings: recordings}
	if len(own.Applications) > 0 {
		evidence.Projects = []*Project{own}
		evidence.findNeighbours = c.otherProjects
	}
	return &Resolver{c.Stated, evidence}, nil
}

func (c *CommandLine) otherProjects() (others []*Project) {
	for _, path := range c.Disk.OtherProjects(c.ProjectPath) {
		p, err := c.Disk.OpenProject(path)
		if err != nil {
			listsNone := func(string) []*config.Application { return nil }
			p = &Project{File: &config.File{}, Path: path, Listing: listsNone, unread: err}
		}
		p.IsNeighbour = true
		others = append(others, p)
	}
	return others
}

// addNeighbour adds a topolens.yaml that was given as a file, unless the evidence already has that file.
func (e *Evidence) addNeighbour(p *Project) {
	if !slices.ContainsFunc(e.Projects, p.isSameFileAs) {
		neighbour := *p
		neighbour.IsNeighbour = true
		e.Projects = append(e.Projects, &neighbour)
	}
}

// resolverWithCluster checks the flags, and returns a resolver that includes the --cluster files.
func (c *CommandLine) resolverWithCluster() (*Resolver, error) {
	if err := c.Stated.Check(); err != nil {
		return nil, err
	}
	recordings, err := c.readRecordings(c.Cluster)
	if err != nil {
		return nil, err
	}
	if c.Cluster != nil && !slices.ContainsFunc(recordings, (*recording.Recording).IsOfRunning) {
		return nil, fmt.Errorf("%s: no information about the cluster was found; give the output of kafka-topics.sh --describe, "+
			"or name Strimzi manifests under “cluster” in topolens.yaml", c.clusterPaths())
	}
	return c.resolver(recordings)
}

func (c *CommandLine) clusterPaths() string { return strings.Join(c.Cluster, ", ") }

// tellDoubts prints the doubts of a join with the --cluster files as warnings. joined is nil if there are no such files.
func (c *CommandLine) tellDoubts(joined *running.Joined, err error) error {
	if joined != nil {
		for _, doubt := range joined.Doubts() {
			c.warn(doubt.Message)
		}
	}
	return withIDFlag(err)
}

// withIDFlag adds --app-id to the error if the recordings could belong to several applications.
func withIDFlag(err error) error {
	if _, isAmbiguous := errors.AsType[running.Ambiguous](err); isAmbiguous {
		return fmt.Errorf("%w (--app-id)", err)
	}
	return err
}

// warnOfSettings warns about errors that appear only when the settings are applied to the topologies.
func (c *CommandLine) warnOfSettings(analyses []*analyzer.Analysis, cluster []*recording.Recording) {
	if err := analyzer.CheckApplicationIDs(analyses); err != nil {
		c.warn(err)
	}
	if slices.ContainsFunc(cluster, func(r *recording.Recording) bool { return r.Topics != nil }) {
		if err := analyzer.CheckListing(analyses); err != nil {
			c.warn(c.clusterPaths() + ": " + err.Error())
		}
	}
	for _, name := range c.Stated.Unused(analyses) {
		c.warn("the description has no " + name + ", so its flag has no effect")
	}
}
