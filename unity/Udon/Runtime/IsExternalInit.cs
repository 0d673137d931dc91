#if !SCENEWRIGHT_NO_EXTERNAL_INIT
namespace System.Runtime.CompilerServices
{
    /// <summary>Records and `init` need this, and Unity's .NET lacks it.</summary>
    public static class IsExternalInit { }
}
#endif
