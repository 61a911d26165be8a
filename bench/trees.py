"""Writes the trees that the benchmark lints, each growing along one axis."""

from dataclasses import dataclass
from pathlib import Path

KERNEL = """
__global__ void scale_{index}(float* values, int count) {{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) values[i] *= {index};
}}

cudaError_t run_{index}(float* values, int count) {{
    scale_{index}<<<(count + 255) / 256, 256>>>(values, count);
    return cudaGetLastError();
}}
"""

SETTINGS = """  <ItemDefinitionGroup Condition="'$(Configuration)|$(Platform)'=='Variant{index}|x64'">
    <ClCompile><PreprocessorDefinitions>VARIANT={index};%(PreprocessorDefinitions)</PreprocessorDefinitions></ClCompile>
  </ItemDefinitionGroup>
"""

PROJECT = r"""<?xml version="1.0" encoding="utf-8"?>
<Project xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
{configurations}  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
  <PropertyGroup Label="Configuration">
    <ConfigurationType>Application</ConfigurationType>
    <PlatformToolset>v143</PlatformToolset>
  </PropertyGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
  <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.props" />
  <ItemDefinitionGroup>
    <CudaCompile><CodeGeneration>compute_75,sm_75;compute_86,sm_86</CodeGeneration></CudaCompile>
    <Link><AdditionalDependencies>cudart_static.lib;%(AdditionalDependencies)</AdditionalDependencies></Link>
  </ItemDefinitionGroup>
{settings}  <ItemGroup>
{items}  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.targets" />
  <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA 12.4.targets" />
</Project>
"""


@dataclass(frozen=True)
class Shape:
    projects: int = 1
    items: int = 2
    configurations: int = 2
    lines: int = 50


def write_tree(folder: Path, shape: Shape) -> Path:
    kernels_per_file = shape.lines // KERNEL.count("\n")
    variants = range(shape.configurations)
    project = PROJECT.format(
        configurations="".join(f'    <ProjectConfiguration Include="Variant{i}|x64" />\n' for i in variants),
        settings="".join(SETTINGS.format(index=i) for i in variants),
        items="".join(f'    <CudaCompile Include="kernel{i}.cu" />\n' for i in range(shape.items)),
    )
    for number in range(shape.projects):
        home = folder / f"project{number}"
        home.mkdir(parents=True)
        (home / f"project{number}.vcxproj").write_text(project)
        for item in range(shape.items):
            indices = range(item * kernels_per_file, (item + 1) * kernels_per_file)
            (home / f"kernel{item}.cu").write_text("".join(KERNEL.format(index=index) for index in indices))
    return folder
