// Command pulumi_bind binds a package schema as the Pulumi CLI does, and prints the schema as Pulumi
// understood it. Given a folder, it also generates the Python SDK there. A warning is a failure.
//
//	pulumi_bind SCHEMA [SDK_FOLDER]
package main

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 || len(os.Args) > 3 {
		log.Fatal("usage: pulumi_bind SCHEMA [SDK_FOLDER]")
	}
	pkg, err := bind(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(pkg); err != nil {
		log.Fatal(err)
	}
	if len(os.Args) == 3 {
		if err := writePythonSDK(pkg, os.Args[2]); err != nil {
			log.Fatal(err)
		}
	}
}

func bind(path string) (*schema.Package, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	pkg, diagnostics, err := schema.BindSpec(spec, schema.NewNullLoader(), schema.ValidationOptions{})
	for _, diagnostic := range diagnostics {
		err = errors.Join(err, diagnostic)
	}
	return pkg, err
}

func writePythonSDK(pkg *schema.Package, folder string) error {
	files, err := python.GeneratePackage("providergen", pkg, nil, nil)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
