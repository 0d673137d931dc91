using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine.SceneManagement;
using VRC.SDKBase.Editor.BuildPipeline;
using VRC.Udon;

namespace Scenewright.Udon
{
    /// <summary>Rebuilds after scripts or programs change, and before the world is played.</summary>
    internal sealed class ImportTrigger : AssetPostprocessor
    {
        private static bool isRebuilding;

        [InitializeOnLoadMethod]
        private static void Subscribe() => EditorApplication.playModeStateChanged += state =>
        {
            if (state == PlayModeStateChange.ExitingEditMode) Run();
        };

        private static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom, bool didDomainReload)
        {
            if (isRebuilding || EditorApplication.isPlayingOrWillChangePlaymode) return;
            if (!didDomainReload && !imported.Any(path => AssetDatabase.GetMainAssetTypeAtPath(path) == typeof(ScenewrightProgram))) return;
            // Assets must not be made during an import.
            EditorApplication.update -= Run;
            EditorApplication.update += Run;
        }

        // Saving a program imports it again.
        private static void Run()
        {
            EditorApplication.update -= Run;
            isRebuilding = true;
            try { Rebuild.All(); }
            finally { isRebuilding = false; }
        }
    }

    /// <summary>Stops an upload that would carry an old program.</summary>
    internal sealed class BuildTrigger : IVRCSDKBuildRequestedCallback, IProcessSceneWithReport
    {
        // UdonSharp compiles at 100.
        public int callbackOrder => 110;

        public bool OnBuildRequested(VRCSDKRequestedBuildType type) => type != VRCSDKRequestedBuildType.Scene || (Rebuild.All() && Rebuild.ReplaceLabelled());

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            foreach (var behaviour in scene.GetRootGameObjects().SelectMany(root => root.GetComponentsInChildren<UdonBehaviour>(true)))
                if (behaviour.programSource is ScenewrightProgram program) program.Conform(behaviour);
        }
    }
}
