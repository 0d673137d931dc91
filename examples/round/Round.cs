using UnityEngine;
using UnityEngine.UI;

// One round of the coin game: the start button, the score label, and rolling to a coin that was clicked.
public class Round : MonoBehaviour
{
    public Score score;
    public Player player;
    public GameObject menu;
    public Text label;
    public float rollSpeed = 8f;

    private Rigidbody ball;
    private Transform goal;

    public bool IsWon => GetComponentInChildren<Coin>() == null;

    private void Start()
    {
        ball = player.GetComponent<Rigidbody>();
        player.enabled = false;
    }

    public void Begin()
    {
        menu.SetActive(false);
        player.enabled = true;
    }

    public void RollTo(Transform coin) => goal = coin;

    private void FixedUpdate()
    {
        if (goal == null) return;
        ball.MovePosition(Vector3.MoveTowards(ball.position, goal.position, rollSpeed * Time.fixedDeltaTime));
    }

    private void Update() => label.text = IsWon ? $"You win! Score: {score.Total}" : $"Score: {score.Total}";
}
