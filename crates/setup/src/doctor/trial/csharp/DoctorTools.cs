// Written by `scenewright doctor --editor`, which deletes it again.
namespace ScenewrightDoctor
{
    // Inside the namespace, so that no class of the project hides one of Unity's.
    using System.Threading.Tasks;
    using UnityEditor;
    using UnityEditor.SceneManagement;
    using UnityEngine;

    static class DoctorTools
    {
#if DOCTOR_PACKAGE
        [Scenewright.ScenewrightTool(Name = "scenewright_doctor_sum", ReadOnly = true)]
        static async Task<int> Sum(int first, int second)
        {
            await Task.Yield();
            return first + second;
        }

        [Scenewright.ScenewrightTool(Name = "scenewright_doctor_log")]
#endif
        [MenuItem("Tools/Scenewright Doctor/Log")]
        static void Log() => Debug.Log("Scenewright's doctor was here.");

#if DOCTOR_PACKAGE
        [Scenewright.ScenewrightTool(Name = "scenewright_doctor_change_scene")]
#endif
        [MenuItem("Tools/Scenewright Doctor/Change Scene")]
        static void ChangeScene() => EditorSceneManager.MarkSceneDirty(new GameObject("Unsaved").scene);

#if DOCTOR_PACKAGE
        [Scenewright.ScenewrightTool(Name = "scenewright_doctor_change_material")]
#endif
        [MenuItem("Tools/Scenewright Doctor/Change Material")]
        static void ChangeMaterial() => EditorUtility.SetDirty(AssetDatabase.LoadMainAssetAtPath("Assets/ScenewrightDoctor/Probe.mat"));
    }
}
