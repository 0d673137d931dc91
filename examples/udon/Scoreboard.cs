using UdonSharp;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon.Common.Interfaces;

// Anyone may score. Only the owner counts, so two points at the same moment are both counted.
[UdonBehaviourSyncMode(BehaviourSyncMode.Manual)]
public partial class Scoreboard : UdonSharpBehaviour
{
    [UdonSynced] private int score;
    private string label;

    private void Start() => Show();

    public override void Interact() => SendCustomNetworkEvent(NetworkEventTarget.Owner, nameof(Add), 1);

    [NetworkCallable]
    public void Add(int points)
    {
        score += points;
        RequestSerialization();
        Show();
    }

    public override void OnDeserialization() => Show();

    public void Show() => label = "Score: " + score;
}
