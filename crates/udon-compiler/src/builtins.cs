using UnityEngine;
using VRC.Dynamics;
using VRC.Economy;
using VRC.SDKBase;
using VRC.Udon.Common;

namespace UdonSharp
{
    // A behaviour also has the members of VRC.Udon.UdonBehaviour: gameObject, transform, enabled, GetComponent,
    // SendCustomEvent and its kin, RequestSerialization, GetProgramVariable, SetProgramVariable and so on.
    // Unity's messages (Start, Update, OnTriggerEnter ...) are declared without `override`.
    public abstract class UdonSharpBehaviour : MonoBehaviour, VRC.Udon.Common.Interfaces.IUdonEventReceiver
    {
        public extern long GetUdonTypeID();
        public extern string GetUdonTypeName();
        public static extern long GetUdonTypeID<T>() where T : UdonSharpBehaviour;
        public static extern string GetUdonTypeName<T>() where T : UdonSharpBehaviour;
        [Extern("VRCInstantiate.__Instantiate__UnityEngineGameObject__UnityEngineGameObject")]
        protected static extern GameObject VRCInstantiate(GameObject original);

        public virtual void Interact() { }
        public virtual void PostLateUpdate() { }
        public virtual void OnSpawn() { }
        public virtual void OnPickup() { }
        public virtual void OnDrop() { }
        public virtual void OnPickupUseDown() { }
        public virtual void OnPickupUseUp() { }
        public virtual void OnStationEntered(VRCPlayerApi player) { }
        public virtual void OnStationExited(VRCPlayerApi player) { }

        public virtual void OnPreSerialization() { }
        public virtual void OnPostSerialization(SerializationResult result) { }
        public virtual void OnDeserialization() { }
        public virtual void OnDeserialization(DeserializationResult result) { }
        public virtual bool OnOwnershipRequest(VRCPlayerApi requestingPlayer, VRCPlayerApi requestedOwner) => true;
        public virtual void OnOwnershipTransferred(VRCPlayerApi player) { }
        public virtual void OnMasterTransferred(VRCPlayerApi newMaster) { }

        public virtual void OnPlayerJoined(VRCPlayerApi player) { }
        public virtual void OnPlayerLeft(VRCPlayerApi player) { }
        public virtual void OnPlayerRespawn(VRCPlayerApi player) { }
        public virtual void OnPlayerSuspendChanged(VRCPlayerApi player) { }
        public virtual void OnPlayerTriggerEnter(VRCPlayerApi player) { }
        public virtual void OnPlayerTriggerStay(VRCPlayerApi player) { }
        public virtual void OnPlayerTriggerExit(VRCPlayerApi player) { }
        public virtual void OnPlayerCollisionEnter(VRCPlayerApi player) { }
        public virtual void OnPlayerCollisionStay(VRCPlayerApi player) { }
        public virtual void OnPlayerCollisionExit(VRCPlayerApi player) { }
        public virtual void OnPlayerParticleCollision(VRCPlayerApi player) { }
        public virtual void OnControllerColliderHitPlayer(VRC.SDK3.ControllerColliderPlayerHit hit) { }
        public virtual void OnAvatarChanged(VRCPlayerApi player) { }
        public virtual void OnAvatarEyeHeightChanged(VRCPlayerApi player, float prevEyeHeightAsMeters) { }
        public virtual void OnDroneTriggerEnter(VRCDroneApi drone) { }
        public virtual void OnDroneTriggerStay(VRCDroneApi drone) { }
        public virtual void OnDroneTriggerExit(VRCDroneApi drone) { }
        public virtual void OnContactEnter(ContactEnterInfo contactInfo) { }
        public virtual void OnContactExit(ContactExitInfo contactInfo) { }
        public virtual void OnPhysBoneGrabbed(PhysBoneGrabbedInfo physBoneInfo) { }
        public virtual void OnPhysBoneReleased(PhysBoneReleasedInfo physBoneInfo) { }
        public virtual void OnPhysBonePosed(PhysBonePosedInfo physBoneInfo) { }
        public virtual void OnPhysBoneUnPosed(PhysBoneUnPosedInfo physBoneInfo) { }

        public virtual void OnPlayerRestored(VRCPlayerApi player) { }
        public virtual void OnPlayerDataUpdated(VRCPlayerApi player, VRC.SDK3.Persistence.PlayerData.Info[] infos) { }
        public virtual void OnPlayerDataStorageWarning(VRCPlayerApi player) { }
        public virtual void OnPlayerDataStorageExceeded(VRCPlayerApi player) { }
        public virtual void OnPlayerObjectStorageWarning(VRCPlayerApi player) { }
        public virtual void OnPlayerObjectStorageExceeded(VRCPlayerApi player) { }
        public virtual void OnPersistenceUsageUpdated() { }

        public virtual void InputJump(bool value, UdonInputEventArgs args) { }
        public virtual void InputUse(bool value, UdonInputEventArgs args) { }
        public virtual void InputGrab(bool value, UdonInputEventArgs args) { }
        public virtual void InputDrop(bool value, UdonInputEventArgs args) { }
        public virtual void InputMoveHorizontal(float value, UdonInputEventArgs args) { }
        public virtual void InputMoveVertical(float value, UdonInputEventArgs args) { }
        public virtual void InputLookHorizontal(float value, UdonInputEventArgs args) { }
        public virtual void InputLookVertical(float value, UdonInputEventArgs args) { }
        public virtual void MidiNoteOn(int channel, int number, int velocity) { }
        public virtual void MidiNoteOff(int channel, int number, int velocity) { }
        public virtual void MidiControlChange(int channel, int number, int value) { }

        public virtual void OnInputMethodChanged(VRCInputMethod inputMethod) { }
        public virtual void OnLanguageChanged(string language) { }
        public virtual void OnScreenUpdate(VRC.SDK3.Platform.ScreenUpdateData data) { }
        public virtual void OnVRCCameraSettingsChanged(VRC.SDK3.Rendering.VRCCameraSettings cameraSettings) { }
        public virtual void OnVRCQualitySettingsChanged() { }
        public virtual void OnAsyncGpuReadbackComplete(VRC.SDK3.Rendering.VRCAsyncGPUReadbackRequest request) { }

        public virtual void OnVideoReady() { }
        public virtual void OnVideoStart() { }
        public virtual void OnVideoPlay() { }
        public virtual void OnVideoPause() { }
        public virtual void OnVideoLoop() { }
        public virtual void OnVideoEnd() { }
        public virtual void OnVideoError(VRC.SDK3.Components.Video.VideoError videoError) { }
        public virtual void OnImageLoadSuccess(VRC.SDK3.Image.IVRCImageDownload result) { }
        public virtual void OnImageLoadError(VRC.SDK3.Image.IVRCImageDownload result) { }
        public virtual void OnStringLoadSuccess(VRC.SDK3.StringLoading.IVRCStringDownload result) { }
        public virtual void OnStringLoadError(VRC.SDK3.StringLoading.IVRCStringDownload result) { }

        public virtual void OnPurchaseConfirmed(IProduct product, VRCPlayerApi player, bool purchasedNow) { }
        public virtual void OnPurchaseConfirmedMultiple(IProduct product, VRCPlayerApi player, bool purchasedNow, int quantity) { }
        public virtual void OnPurchaseExpired(IProduct product, VRCPlayerApi player) { }
        public virtual void OnPurchasesLoaded(IProduct[] products, VRCPlayerApi player) { }
        public virtual void OnProductEvent(IProduct product, VRCPlayerApi player) { }
        public virtual void OnListPurchases(IProduct[] products, VRCPlayerApi player) { }
        public virtual void OnListAvailableProducts(IProduct[] products) { }
        public virtual void OnListProductOwners(IProduct product, string[] owners) { }
        public virtual void OnVRCPlusMassGift(VRCPlayerApi gifter, int numGifts) { }
    }

    public enum UdonSyncMode { NotSynced, None, Linear, Smooth }
    public enum BehaviourSyncMode { Any, None, NoVariableSync, Continuous, Manual }

    // The attributes that mean something to the compiler. Any other, such as [Range] or [Header], is passed over.
    //   On a class:  [UdonBehaviourSyncMode(BehaviourSyncMode.Manual)]  [DefaultExecutionOrder(-10)]
    //   On a field:  [SerializeField]  [NonSerialized]  [UdonSynced]  [UdonSynced(UdonSyncMode.Linear)]
    //                [FieldChangeCallback(nameof(Property))]
    //   On a method: [NetworkCallable]  [NetworkCallable(maxEventsPerSecond: 10)]  [RecursiveMethod] (never needed)
    //   On a test:   [TsukimiTest]  [UdonTest]  [UdonTest(maxSteps: 1000)]  [CostLimit(steps: 500, externs: 40)]
    //   On an enum:  [Flags]
}

namespace Tsukimi
{
    public abstract class TsukimiBehaviour : UdonSharp.UdonSharpBehaviour { }
}

// For tests. These names need no `using`.
namespace Scenewright
{
    public static class Assert
    {
        [Extern("ScenewrightAssert.__AreEqual__SystemObject_SystemObject_SystemString__SystemVoid")]
        public static extern void AreEqual<T>(T expected, T actual, string message = null);
        [Extern("ScenewrightAssert.__AreEqual__SystemObject_SystemObject_SystemString__SystemVoid")]
        public static extern void AreEqual(object expected, object actual, string message = null);
        [Extern("ScenewrightAssert.__AreNotEqual__SystemObject_SystemObject_SystemString__SystemVoid")]
        public static extern void AreNotEqual<T>(T expected, T actual, string message = null);
        [Extern("ScenewrightAssert.__AreNotEqual__SystemObject_SystemObject_SystemString__SystemVoid")]
        public static extern void AreNotEqual(object expected, object actual, string message = null);
        [Extern("ScenewrightAssert.__AreClose__SystemDouble_SystemDouble_SystemDouble_SystemString__SystemVoid")]
        public static extern void AreClose(double expected, double actual, double tolerance, string message = null);
        [Extern("ScenewrightAssert.__IsTrue__SystemBoolean_SystemString__SystemVoid")]
        public static extern void IsTrue(bool condition, string message = null);
        [Extern("ScenewrightAssert.__IsFalse__SystemBoolean_SystemString__SystemVoid")]
        public static extern void IsFalse(bool condition, string message = null);
        [Extern("ScenewrightAssert.__IsNull__SystemObject_SystemString__SystemVoid")]
        public static extern void IsNull(object value, string message = null);
        [Extern("ScenewrightAssert.__IsNotNull__SystemObject_SystemString__SystemVoid")]
        public static extern void IsNotNull(object value, string message = null);
        [Extern("ScenewrightAssert.__Fail__SystemString__SystemVoid")]
        public static extern void Fail(string message = null);
    }

    public static class TestWorld
    {
        [Extern("ScenewrightTestWorld.__Create__SystemString__UnityEngineGameObject")]
        public static extern GameObject Create(string name);
        // Adds a component, or one of the behaviours that are compiled with the test.
        public static extern T Add<T>(GameObject target) where T : Component;
        [Extern("ScenewrightTestWorld.__AdvanceFrames__SystemInt32__SystemVoid")]
        public static extern void AdvanceFrames(int frames);
        [Extern("ScenewrightTestWorld.__AdvanceSeconds__SystemSingle__SystemVoid")]
        public static extern void AdvanceSeconds(float seconds);
    }

    // Several players, each with a copy of the world. Build the scene before the first Join, which runs Start.
    public static class Mimic
    {
        // The first player has the world that the test has built. Later ones load it as it was then.
        [Extern("ScenewrightTestWorld.__MimicJoin__VRCSDKBaseVRCPlayerApi")]
        public static extern VRCPlayerApi Join();
        // The test goes on in this player's world. Its local variables come along.
        [Extern("ScenewrightTestWorld.__MimicBecome__VRCSDKBaseVRCPlayerApi__SystemVoid")]
        public static extern void Become(VRCPlayerApi player);
        [Extern("ScenewrightTestWorld.__MimicLeave__VRCSDKBaseVRCPlayerApi__SystemVoid")]
        public static extern void Leave(VRCPlayerApi player);
        // Synced variables and network events wait for this. With a player, only that one receives.
        [Extern("ScenewrightTestWorld.__MimicDeliver__SystemVoid")]
        public static extern void Deliver();
        [Extern("ScenewrightTestWorld.__MimicDeliver__VRCSDKBaseVRCPlayerApi__SystemVoid")]
        public static extern void Deliver(VRCPlayerApi player);
        // Fails unless all players have the same value in this field, or else the same owners and synced variables.
        [Extern("ScenewrightTestWorld.__MimicAssertAgree__SystemString__SystemVoid")]
        public static extern void AssertAgree(string field = null);
        // Runs the test again in so many seeded delivery orders. After each, the players must agree.
        [Extern("ScenewrightTestWorld.__MimicExplore__SystemInt32__SystemVoid")]
        public static extern void Explore(int orders = 100);
    }
}
