// Evaluates projects with the real MSBuild engine, many in one process, and prints a JSON array with an element for
// each configuration, or for each project that MSBuild refuses. evaluate.cpp prints the same from cudagen's evaluator.
//
// usage: Evaluate.dll SDK_FOLDER STANDINS_FOLDER strict|lenient|quiet LIST
// Each line of LIST is a project, a tab, and its solution or nothing. `lenient` skips missing imports. `quiet` does
// so too, shares MSBuild's caches and prints only the number of evaluations, for timing.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using System.Text.Json;
using Microsoft.Build.Construction;
using Microsoft.Build.Definition;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Evaluation.Context;
using Microsoft.Build.Exceptions;

static class Evaluate {
    static void Main(string[] args) {
        Environment.SetEnvironmentVariable("MSBUILD_EXE_PATH", Path.Combine(args[0], "MSBuild.dll"));
        AssemblyLoadContext.Default.Resolving += (context, name) => {
            string library = Path.Combine(args[0], name.Name + ".dll");
            return File.Exists(library) ? context.LoadFromAssemblyPath(library) : null;
        };
        Run(args[1], args[2], args[3]);
    }

    // Kept out of Main, so that the resolver is in place before any MSBuild type loads.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Run(string standins, string mode, string list) {
        var collection = new ProjectCollection();
        var settings = mode == "strict" ? ProjectLoadSettings.Default
                                        : ProjectLoadSettings.IgnoreMissingImports | ProjectLoadSettings.IgnoreEmptyImports;
        var context = mode == "quiet" ? EvaluationContext.Create(EvaluationContext.SharingPolicy.Shared) : null;
        int evaluations = 0;
        var results = new List<object>();
        foreach (string[] line in File.ReadAllLines(list).Select(line => line.Split('\t'))) {
            try {
                var root = ProjectRootElement.Open(line[0], collection);
                var names = root.Items.Where(item => item.ItemType == "ProjectConfiguration").Select(item => item.Include);
                foreach (string name in names.DefaultIfEmpty("Debug|x64")) {
                    var project = Project.FromProjectRootElement(root, new ProjectOptions {
                        ProjectCollection = collection,
                        LoadSettings = settings,
                        EvaluationContext = context,
                        GlobalProperties = Globals(name, line[1], standins),
                    });
                    evaluations++;
                    if (mode != "quiet") results.Add(Describe(line[0], name, project, standins));
                    collection.UnloadProject(project);
                }
            } catch (InvalidProjectFileException refusal) {
                results.Add(new { file = line[0], error = $"{refusal.ErrorCode}: {refusal.Message}" });
            }
        }
        Console.WriteLine(mode == "quiet" ? $"{evaluations}" : JsonSerializer.Serialize(results));
    }

    static Dictionary<string, string> Globals(string configuration, string solution, string standins) {
        string[] parts = configuration.Split('|');
        var globals = new Dictionary<string, string> {
            ["Configuration"] = parts[0], ["Platform"] = parts[^1], ["VCTargetsPath"] = standins + "/",
            ["VCTargetsPath14"] = standins + "/" };
        if (solution != "") globals["SolutionDir"] = ProjectCollection.Escape(Path.GetDirectoryName(solution) + "/");
        return globals;
    }

    // Only what the project's own files set, since the stand-ins prove nothing. Copies of NVIDIA's are not its own.
    static object Describe(string file, string configuration, Project project, string standins) {
        bool IsOwn(ProjectElement element) => element != null && !element.ContainingProject.FullPath.StartsWith(standins)
            && !Path.GetFileName(element.ContainingProject.FullPath).StartsWith("CUDA ");
        Dictionary<string, string> Own(IEnumerable<ProjectMetadata> metadata) =>
            metadata.Where(entry => IsOwn(entry.Xml)).ToDictionary(entry => entry.Name, entry => entry.EvaluatedValue);
        return new {
            file,
            configuration,
            imports = project.Imports.Select(import => Path.GetFileName(import.ImportedProject.FullPath)),
            properties = project.Properties.Where(property => IsOwn(property.Xml))
                .ToDictionary(property => property.Name, property => property.EvaluatedValue),
            definitions = project.ItemDefinitions.ToDictionary(entry => entry.Key, entry => Own(entry.Value.Metadata)),
            items = project.Items.Select(item => new {
                type = item.ItemType,
                include = item.EvaluatedInclude,
                metadata = Own(item.Metadata).Keys.ToDictionary(name => name, item.GetMetadataValue),
            }).ToList(),
        };
    }
}
