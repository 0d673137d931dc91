using Tsukimi;
using UnityEngine;
using VRC.SDKBase;

// A door that is open or shut for everyone, late joiners too.
[UdonBehaviourSyncMode(BehaviourSyncMode.Manual)]
public partial class Door : TsukimiBehaviour
{
    public GameObject leaf;
    [UdonSynced] public bool isOpen;

    private void Start() => Show();

    public override void Interact()
    {
        Networking.SetOwner(Networking.LocalPlayer, gameObject);
        isOpen = !isOpen;
        RequestSerialization();
        Show();
    }

    public override void OnDeserialization() => Show();

    private void Show() => leaf.SetActive(!isOpen);
}
