package main

import (
	"context"
	"os"

	"github.com/tutti-midi/tutti/host/internal/registry"
	"github.com/tutti-midi/tutti/host/internal/supervisor"
)

type pluginsCommand struct {
	List   pluginsListCommand   `cmd:"" default:"1" help:"List the plugins, with their outputs and options."`
	New    pluginsNewCommand    `cmd:"" help:"Write a small working plugin, in Go or Python."`
	Check  pluginsCheckCommand  `cmd:"" help:"Check that a plugin keeps the contract."`
	Add    pluginsAddCommand    `cmd:"" help:"Add a plugin under a name, with its options."`
	Pack   pluginsPackCommand   `cmd:"" help:"Write a plugin, with its model and options, as one file to share."`
	Remove pluginsRemoveCommand `cmd:"" help:"Remove a plugin that was added."`
}

type pluginsListCommand struct {
	Format string `enum:"table,jsonl" default:"table" help:"One of table, jsonl."`
}

func (c *pluginsListCommand) Run() error {
	instances := supervisor.Installed()
	if len(instances) == 0 {
		return registry.NoPlugins()
	}
	plugins, failures := supervisor.DefaultConfig.LaunchAll(context.Background(), instances)
	describe := registry.Describe
	if c.Format == "jsonl" {
		describe = registry.DescribeAsJSON
	}
	allWell := true
	for i, plugin := range plugins {
		if _, err := os.Stdout.Write(describe(instances[i], plugin, failures[i])); err != nil {
			return err
		}
		if plugin != nil {
			plugin.Runner.Close()
		}
		allWell = allWell && plugin != nil
	}
	return outcome(nil, allWell)
}
