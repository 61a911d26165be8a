"""cudagen's evaluation of MSBuild projects against real MSBuild's."""

import msbuild
from msbuild_comparison import by_configuration, differences, evaluate_with_cudagen, flatten
from random_projects import RandomProject
from tools import write_tree

CONFIGURATIONS = """<ItemGroup>
  <ProjectConfiguration Include="Debug|x64" /><ProjectConfiguration Include="Release|Win32" />
</ItemGroup>"""

FIXTURE = {
    "Directory.Build.props": """<Project>
      <PropertyGroup><Release>12.4</Release><Pairs>compute_75,sm_75</Pairs></PropertyGroup>
      <ItemDefinitionGroup><CudaCompile><Defines>LOST</Defines></CudaCompile></ItemDefinitionGroup>
    </Project>""",
    "Directory.Build.targets": """<Project><ItemDefinitionGroup><CudaCompile>
      <AdditionalOptions>%(AdditionalOptions) -lineinfo</AdditionalOptions>
    </CudaCompile></ItemDefinitionGroup></Project>""",
    "shared (1)/Shared.vcxitems": """<Project><ItemGroup>
      <CudaCompile Include="$(MSBuildThisFileDirectory)shared.cu" />
    </ItemGroup></Project>""",
    "Common.props": """<Project><ItemDefinitionGroup>
      <Link><AdditionalDependencies>$(Late);%(AdditionalDependencies)</AdditionalDependencies></Link>
    </ItemDefinitionGroup></Project>""",
    "App/kernels/fast/blur.cu": "",
    "App/kernels/sum.cu": "",
    "App/App.vcxproj": rf"""<Project TreatAsLocalProperty="SolutionDir">{CONFIGURATIONS}
      <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
      <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
      <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA $(Release).props" />
      <Import Project="$(SolutionDir)Common.props" />
      <Import Project="..\shared (1)\Shared.vcxitems" Label="Shared" />
      <PropertyGroup>
        <Configuration>ignored, since it is global</Configuration>
        <SolutionDir>local</SolutionDir>
        <Late>cublas.lib</Late>
        <Unclosed>$(Late</Unclosed>
        <Blank> </Blank>
        <Parts>$(Release.Split('.'))</Parts>
        <Kept>@(CudaCompile) %(Filename)</Kept>
        <Above>$([MSBuild]::GetDirectoryNameOfFileAbove($(MSBuildThisFileDirectory), 'Common.props'))</Above>
        <Relative>$([MSBuild]::MakeRelative($(MSBuildProjectDirectory), '$(Above)/x/y.cu'))</Relative>
        <Pairs Condition="$(Release) >= 11.8">$(Pairs);compute_90,sm_90</Pairs>
      </PropertyGroup>
      <ItemDefinitionGroup><CudaCompile>
        <CodeGeneration>$(Pairs);%(CodeGeneration)</CodeGeneration>
        <Defines>A=&quot;1%3B2&quot;;%(Defines)</Defines>
        <Include>$(CudaToolkitIncludeDir);$(SolutionDir)</Include>
        <CompileOut>$(IntDir)%(RecursiveDir)%(Filename).obj</CompileOut>
      </CudaCompile></ItemDefinitionGroup>
      <ItemGroup>
        <CudaCompile Include="kernels\**\*.cu" />
        <CudaCompile Update="kernels/sum.cu" Condition="'$(Platform)'=='Win32'" ExcludedFromBuild="true" />
        <None Include="@(CudaCompile->'%(Filename).ptx')" Condition="@(CudaCompile->Count()) > 2" />
        <Text Include="all.txt"><Names>@(CudaCompile->'%(Filename)', '+')</Names></Text>
      </ItemGroup>
      <Import Project="$(VCTargetsPath)\Microsoft.Cpp.targets" />
      <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA $(Release).targets" />
    </Project>""",
}

REFUSED = [
    "<PropertyGroup Condition=\"'a' = 'a'\" />",
    "<PropertyGroup Condition=\"('a' == 'a'\" />",
    "<PropertyGroup Condition=\"'a' == 'a\" />",
    '<PropertyGroup Condition="1 == 1 == 1" />',
    '<PropertyGroup Condition="true and" />',
    "<PropertyGroup Condition=\"Missing('a')\" />",
    "<propertygroup />",
    "<ItemGroup><CudaCompile /></ItemGroup>",
    "<ImportGroup><PropertyGroup /></ImportGroup>",
    "<Import />",
    "<PropertyGroup><A>a && b</A></PropertyGroup>",
]


def assert_same(cudagen, projects, solutions=None):
    """Gives the number of values compared."""
    real = by_configuration(msbuild.load(*projects, solutions=solutions))
    ours = by_configuration(evaluate_with_cudagen(cudagen.program, projects, solutions))
    assert real.keys() == ours.keys()
    assert {key: found for key in real if (found := differences(real[key], ours[key]))} == {}
    return sum(len(flatten(result)) for result in real.values())


def test_a_project_with_sheets_shared_items_and_directory_files(cudagen, tmp_path):
    project = write_tree(tmp_path, FIXTURE) / "App/App.vcxproj"
    assert assert_same(cudagen, [project], {project: tmp_path / "All.sln"}) > 80


def test_random_projects(cudagen, tmp_path):
    projects = [write_tree(tmp_path / str(seed), RandomProject(seed).files()) / "App.vcxproj" for seed in range(400)]
    assert assert_same(cudagen, projects) > 10_000


def test_what_msbuild_refuses_is_refused(cudagen, tmp_path):
    files = {f"{number}.vcxproj": f"<Project>{text}</Project>" for number, text in enumerate(REFUSED)}
    projects = [write_tree(tmp_path, files) / name for name in files]
    for results in (msbuild.evaluate(*projects), evaluate_with_cudagen(cudagen.program, projects)):
        assert [text for text, result in zip(REFUSED, results, strict=True) if "error" not in result] == []
