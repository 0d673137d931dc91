using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Scenewright.Editor")]
[assembly: InternalsVisibleTo("Scenewright.Udon.Editor")]

#if DEVELOPMENT_BUILD || SCENEWRIGHT_IN_RELEASE
// No scene refers to this assembly, so the linker would leave it out of a player.
[assembly: UnityEngine.Scripting.AlwaysLinkAssembly]
#endif
