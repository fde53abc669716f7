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

// CommandLine is one call of the command line. It has a method for each command that works on files.
//
// A method may give an answer as well as an error: one bad file does not hide what the others say.
type CommandLine struct {
	Disk Disk
	// ProjectPath is that of the topolens.yaml in force, or blank for none.
	ProjectPath string
	Stated      Stated
	// Cluster has the paths that were given with --cluster.
	Cluster []string
	// Tell writes a line beside the answer, such as a warning.
	Tell func(line string)

	knownProject lazy[*Project]
}

// Disk is the command line's way to the user's files, as this package opens none.
type Disk interface {
	// Read opens a file, or each file of a folder or a zip. The path "-" is standard input.
	Read(path string) []DiskFile
	// OpenProject reads a topolens.yaml.
	OpenProject(path string) (*Project, error)
	// ProjectIn is the path of a folder's topolens.yaml. It is blank for any other folder, and for a file.
	ProjectIn(path string) string
	// OtherProjects lists the paths of the other topolens.yaml files in the repository of that one.
	OtherProjects(path string) []string
	// PathInRepository is a file's path as code scanning wants it.
	PathInRepository(path string) string
}

// DiskFile is one text: a file, or an entry of a folder or a zip.
type DiskFile struct {
	input.File
	// Err says why there is no text, and names the file.
	Err error
	// IsProject marks a topolens.yaml in a folder or a zip, which most commands pass over.
	IsProject bool
}

// ErrFails marks the error for input that is fine, and fails the check.
var ErrFails = errors.New("fails the check")

func (c *CommandLine) warn(warning any) { c.Tell(fmt.Sprint("warning: ", warning)) }

// appID is what --app-id says, with the site if it has one.
func (c *CommandLine) appID() string { return cmp.Or(c.Stated.Entry, c.Stated.ApplicationID) }

// project is the topolens.yaml in force. It has no application if there is no such file.
func (c *CommandLine) project() (*Project, error) {
	return c.knownProject.get(func() (p *Project, err error) {
		p = &Project{File: &config.File{}, Path: config.Name}
		if c.ProjectPath != "" {
			p, err = c.Disk.OpenProject(c.ProjectPath)
		}
		// An id with a site names an entry, and is no id that Kafka would take.
		if err == nil && c.Stated.Entry != "" && len(p.Called(c.Stated.Entry)) == 0 {
			err = analyzer.CheckApplicationID(c.Stated.Entry)
		}
		return p, err
	})
}

// resolver has the flags, the topolens.yaml in force, and the recordings.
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

// addNeighbour is for a topolens.yaml that was given as a file. It may be the one in force.
func (e *Evidence) addNeighbour(p *Project) {
	if !slices.ContainsFunc(e.Projects, p.isSameFileAs) {
		neighbour := *p
		neighbour.IsNeighbour = true
		e.Projects = append(e.Projects, &neighbour)
	}
}

// resolverWithCluster checks the flags, and reads the files about the cluster.
func (c *CommandLine) resolverWithCluster() (*Resolver, error) {
	if err := c.Stated.Check(); err != nil {
		return nil, err
	}
	recordings, err := c.readRecordings(c.Cluster)
	if err != nil {
		return nil, err
	}
	if c.Cluster != nil && !slices.ContainsFunc(recordings, (*recording.Recording).IsOfRunning) {
		return nil, fmt.Errorf("%s: no information about the cluster was found; give the output of kafka-topics.sh --describe",
			c.clusterPaths())
	}
	return c.resolver(recordings)
}

func (c *CommandLine) clusterPaths() string { return strings.Join(c.Cluster, ", ") }

// tellDoubts takes the result of a join with the files about the cluster, which is nil if there are none.
func (c *CommandLine) tellDoubts(joined *running.Joined, err error) error {
	if joined != nil {
		for _, doubt := range joined.Doubts() {
			c.warn(doubt.Message)
		}
	}
	return withIDFlag(err)
}

// withIDFlag names the flag that settles which application the recordings are about.
func withIDFlag(err error) error {
	if _, isAmbiguous := errors.AsType[running.Ambiguous](err); isAmbiguous {
		return fmt.Errorf("%w (--app-id)", err)
	}
	return err
}

// warnOfSettings tells of the faults that show only once the settings have met the topologies.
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
