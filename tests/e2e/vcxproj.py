"""Small Visual Studio projects for the tests of `add` and `convert`."""


def vcxproj(body, *, kind="Application", platforms=("x64",), cuda=None, toolset="v143"):
    """A project in Visual Studio's layout, with `body` where the settings and items go."""
    configurations = "".join(
        f"""    <ProjectConfiguration Include="{name}|{platform}">
      <Configuration>{name}</Configuration>
      <Platform>{platform}</Platform>
    </ProjectConfiguration>
"""
        for name in ("Debug", "Release")
        for platform in platforms
    )

    def extension(label, ending):
        line = rf'    <Import Project="$(VCTargetsPath)\BuildCustomizations\CUDA {cuda}.{ending}" />' + "\n"
        return f'  <ImportGroup Label="{label}">\n{line if cuda else ""}  </ImportGroup>'

    return rf"""<?xml version="1.0" encoding="utf-8"?>
<Project DefaultTargets="Build" xmlns="http://schemas.microsoft.com/developer/msbuild/2003">
  <ItemGroup Label="ProjectConfigurations">
{configurations}  </ItemGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.Default.props" />
  <PropertyGroup Label="Configuration">
    <ConfigurationType>{kind}</ConfigurationType>
    <PlatformToolset>{toolset}</PlatformToolset>
    <UseDebugLibraries Condition="'$(Configuration)'=='Debug'">true</UseDebugLibraries>
  </PropertyGroup>
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.props" />
{extension("ExtensionSettings", "props")}
{body}
  <Import Project="$(VCTargetsPath)\Microsoft.Cpp.targets" />
{extension("ExtensionTargets", "targets")}
</Project>""".replace("\n", "\r\n")
