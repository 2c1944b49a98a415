// Type-checks a repository for several platforms, and prints which file uses which as JSON.
// It takes the root as its argument and the files on standard input. Missing dependencies are tolerated.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	platforms             = []string{"linux/amd64", "windows/amd64", "darwin/arm64", "freebsd/amd64"}
	passedOver            = regexp.MustCompile(`(^|/)(vendor|testdata|[_.][^/]*)/`)
	fset                  = token.NewFileSet()
	parsed                = map[string]*ast.File{}
	modules               = map[string]map[string]string{}
	files, names, methods = map[string]bool{}, map[string]bool{}, map[string]bool{}
	root                  string
)

// nearest gives the closest directory of the repository, from dir upwards, that holds name.
func nearest(dir, name string) string {
	for ; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return dir
		}
	}
	return ""
}

// addModules has the go command read a go.mod or go.work, and notes the directory of each module path.
func addModules(into map[string]string, dir, kind string) {
	var file struct {
		Module  struct{ Path string }
		Use     []struct{ DiskPath string }
		Replace []struct{ Old, New struct{ Path, Version string } }
	}
	out, _ := exec.Command("go", kind, "edit", "-json", filepath.Join(dir, "go."+kind)).Output()
	json.Unmarshal(out, &file)
	for _, one := range file.Replace {
		if one.New.Version == "" {
			into[one.Old.Path] = filepath.Join(dir, one.New.Path)
		}
	}
	for _, one := range file.Use {
		addModules(into, filepath.Join(dir, one.DiskPath), "mod")
	}
	if kind == "mod" {
		into[file.Module.Path] = dir
	}
}

func resolve(path, from string) string {
	home := nearest(strings.Split(from, "/vendor/")[0], "go.mod")
	if modules[home] == nil {
		modules[home] = map[string]string{}
		if work := nearest(home, "go.work"); work != "" {
			addModules(modules[home], work, "work")
		}
		if !slices.Contains(slices.Collect(maps.Values(modules[home])), home) {
			clear(modules[home])
			addModules(modules[home], home, "mod")
		}
	}
	var places []string
	for prefix := path; prefix != "." && prefix != "/"; prefix = filepath.Dir(prefix) {
		if dir, ok := modules[home][prefix]; ok && nearest(dir+path[len(prefix):], "go.mod") == dir {
			places = append(places, dir+path[len(prefix):])
		}
	}
	std := build.Default.GOROOT + "/src/"
	for _, dir := range append(places, std+path, home+"/vendor/"+path, std+"vendor/"+path) {
		if _, err := os.Stat(dir); err == nil {
			return dir
		}
	}
	return ""
}

type checker struct {
	context  build.Context
	packages map[string]*types.Package
}

func (c checker) Import(path string) (*types.Package, error) { return c.ImportFrom(path, root, 0) }

func (c checker) ImportFrom(path, from string, _ types.ImportMode) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	dir := resolve(path, from)
	if _, ok := c.packages[dir]; !ok && dir != "" {
		c.packages[dir] = nil
		found, _ := c.context.ImportDir(dir, 0)
		c.packages[dir] = c.check(dir, slices.Concat(found.GoFiles, found.CgoFiles), nil)
	}
	if c.packages[dir] == nil {
		return nil, errors.New("missing")
	}
	return c.packages[dir], nil
}

// check reads the bodies of functions only if there is an info to fill.
func (c checker) check(dir string, fileNames []string, info *types.Info) *types.Package {
	var trees []*ast.File
	for _, name := range fileNames {
		path := filepath.Join(dir, name)
		if parsed[path] == nil {
			parsed[path], _ = parser.ParseFile(fset, path, nil, parser.SkipObjectResolution)
		}
		if info != nil {
			files[path[len(root)+1:]] = true
		}
		trees = append(trees, parsed[path])
	}
	if trees == nil {
		return nil
	}
	config := types.Config{Importer: c, IgnoreFuncBodies: info == nil, FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(dir, fset, trees, info)
	return checked
}

func (c checker) addEdges(dir string) {
	found, _ := c.context.ImportDir(dir, 0)
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	sources := slices.Concat(found.GoFiles, found.CgoFiles)
	c.check(dir, sources, info)
	withTests := c.check(dir, slices.Concat(sources, found.TestGoFiles), info)
	if found.XTestGoFiles != nil {
		// As in `go test`, the external tests and all that they import see the package with its own tests.
		external := checker{c.context, map[string]*types.Package{dir: withTests}}
		for other, one := range c.packages {
			if other != dir && !dependsOn(one, dir, map[*types.Package]bool{}) {
				external.packages[other] = one
			}
		}
		external.check(dir, found.XTestGoFiles, info)
	}
	for ident, object := range info.Uses {
		if object.Pkg() == nil || !object.Pos().IsValid() {
			continue
		}
		user := strings.TrimPrefix(fset.File(ident.Pos()).Name(), root+"/")
		target, ours := strings.CutPrefix(fset.File(object.Pos()).Name(), root+"/")
		if !ours || user == target || passedOver.MatchString(target) {
			continue
		}
		if object.Parent() == object.Pkg().Scope() {
			names[user+" -> "+target] = true
		} else if f, ok := object.(*types.Func); ok && f.Signature().Recv() != nil && !types.IsInterface(f.Signature().Recv().Type()) {
			methods[user+" -> "+target] = true
		}
	}
}

func dependsOn(one *types.Package, dir string, seen map[*types.Package]bool) bool {
	if one == nil || seen[one] || !strings.HasPrefix(one.Path(), root) {
		return false
	}
	seen[one] = true
	return one.Path() == dir || slices.ContainsFunc(one.Imports(), func(next *types.Package) bool { return dependsOn(next, dir, seen) })
}

func main() {
	root = os.Args[1]
	listing, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	dirs := map[string]bool{}
	for path := range strings.SplitSeq(string(listing), "\n") {
		if strings.HasSuffix(path, ".go") && !passedOver.MatchString(path) {
			dirs[filepath.Dir(filepath.Join(root, path))] = true
		}
	}
	for _, platform := range platforms {
		c := checker{build.Default, map[string]*types.Package{}}
		c.context.GOOS, c.context.GOARCH, _ = strings.Cut(platform, "/")
		c.context.CgoEnabled = c.context.GOOS == "linux"
		for _, dir := range slices.Sorted(maps.Keys(dirs)) {
			c.addEdges(dir)
		}
	}
	sorted := func(set map[string]bool) []string { return slices.Sorted(maps.Keys(set)) }
	json.NewEncoder(os.Stdout).Encode(map[string][]string{"files": sorted(files), "names": sorted(names), "methods": sorted(methods)})
}
